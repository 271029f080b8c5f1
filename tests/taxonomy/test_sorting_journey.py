"""Three people sort, two experts reconcile, and a round starts on the result."""

import re

import pytest
from playwright.sync_api import expect

from annotator.reader.actions import submit, take_next
from annotator.rounds.actions import close_round
from annotator.rounds.cards import make_cards
from tests.annotator.builders_rounds import make_round, marked
from tests.browser import inspect
from tests.taxonomy.board_page import BoardPage
from tests.taxonomy.builders_sorts import FIRST, SECOND, THIRD

pytestmark = pytest.mark.slow

NOTES = [
    ("Prints although that was ruled out", "print(a, b)"),
    ("The ban on printing is ignored", "print(a, b)"),
    ("Debug output slipped in with the rounding", "print(a, b)"),
    ("Rounding breaks the sum of floats", "round(a + b)"),
    ("Cents are lost", "round(a + b)"),
    ("The result is no longer exact", "round(a + b)"),
]


def click(page, name, role="link"):
    page.get_by_role(role, name=name).first.click()


def deck_of_notes(team):
    """From an open coding round. Cards are numbered by turn, so in the order of `NOTES`."""
    coding = make_round(team, sessions=len(NOTES), raters=[team.annotator], raters_per_session=1, open_coding=True)
    notes = dict(zip(coding.items.order_by("session_id").values_list("pk", flat=True), NOTES, strict=True))
    while assignment := take_next(actor=team.annotator, round=coding):
        note, quote = notes[assignment.item_id]
        submit(actor=team.annotator, assignment=assignment, answer=[marked(2, note=note, quote=quote)])
    close_round(actor=team.expert, round=coding)
    return make_cards(actor=team.expert, round=coding, name="Notes")


def sort(browser, team, deck, member, piles):
    page = browser.page(member, team.url("deck", deck.pk))
    click(page, "Start sorting", "button")
    board = BoardPage(page)
    for name, cards in piles.items():
        board.select(*cards)
        board.answer("m", name)
    return board


def test_from_cards_to_a_round_and_back(team, browser):
    deck = deck_of_notes(team)
    sort(browser, team, deck, team.annotator, FIRST).submit()
    sort(browser, team, deck, team.second_annotator, SECOND).submit()
    board = sort(browser, team, deck, team.expert, THIRD)
    board.card(1).dblclick()
    expect(board.page.locator("[data-context] mark").first).to_contain_text("print")
    inspect(board.page, "board-context")
    board.submit()

    first = board.page
    click(first, "Results")
    expect(first.locator("[data-pair-kappa]")).to_contain_text("0.55")
    inspect(first, "sort-agreement")
    click(first, "Choose a consensus")
    first.get_by_label("Move the cut").press("ArrowRight")
    expect(first.get_by_role("heading", name="3 clusters")).to_be_visible()
    expect(first.locator("#figure-dendrogram")).to_have_attribute("src", re.compile("clusters=3$"))
    first.get_by_label("Move the cut").press("ArrowLeft")
    expect(first.get_by_role("heading", name="2 clusters")).to_be_visible()
    inspect(first, "sort-clusters")
    click(first, "Take as a draft", "button")
    first.get_by_role("dialog").get_by_role("button", name="Take as a draft").click()
    draft = BoardPage(first)
    assert draft.piles() == {"Forgot": [1, 2, 3], "Broke": [4, 5, 6]}

    # The first expert is still typing a reason for moving card 3 when the second decides on it.
    second = browser.page(team.owner, first.url)
    draft.select(3)
    draft.answer("m", "Broke")
    click(second, "Contested cards")
    click(second, "Work through them")
    expect(second.locator(".placements h2")).to_have_text(["Forgot", "Regression", "Omission"])
    second.get_by_label("Comment").fill("Turn 1 forbids it.")
    click(second, "Add the comment", "button")
    second.get_by_label("Because").fill("It is the ban that is broken.")
    inspect(second, "draft-card")
    click(second, "Decide and go on", "button")
    expect(second.get_by_text("1 of 1 decided")).to_be_visible()
    browser.expects_failed_requests = True
    draft.answer("Control+a", "It came with a change.")
    expect(first.get_by_role("alert")).to_contain_text("owner changed this first: Kept #3 in “Forgot”.")
    assert draft.piles()["Forgot"] == [1, 2, 3]

    draft.answer("g", "Forgot")
    draft.answer("r", "Ignored ban", "All three break a prohibition.")
    draft.answer("e", "The reply does what an earlier prompt ruled out.")
    click(first, "Log and comments")
    for text in ["All three break a prohibition.", "It is the ban that is broken.", "Turn 1 forbids it."]:
        expect(first.get_by_text(text)).to_be_visible()
    click(first, "Publish")
    click(first, "Review and publish", "button")
    click(first, "Publish", "button")

    click(first, "Start a round")
    first.get_by_label("Name", exact=True).fill("Labelling")
    first.get_by_label("annotator-1").check()
    click(first, "Start the round", "button")
    expect(first.get_by_role("heading", name="Labelling")).to_be_visible()
    round = team.project.rounds.get(name="Labelling")
    reader = browser.page(team.annotator, team.url("reader", round.pk))
    expect(reader.get_by_text("Ignored ban").first).to_be_visible()

    for code, numbers in [("Ignored ban", [1, 2, 3]), ("Broke", [4, 5, 6])]:
        first.goto(team.url("version", round.version_id))
        click(first, code)
        behind = first.locator("section", has_text="The cards behind it").get_by_role("listitem")
        expect(behind.locator("p")).to_have_text([NOTES[number - 1][0] for number in numbers])
        expect(behind.locator("blockquote")).to_have_text([NOTES[number - 1][1] for number in numbers])
