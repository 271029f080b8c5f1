import re

from django.contrib.sessions.models import Session as SignIn
from playwright.sync_api import expect

from annotator.models import Assignment, Mark, Rating, Submission
from annotator.rounds.actions import close_round
from annotator.rounds.calibration import create_calibration
from annotator.rounds.suggestions import Suggested, offer_suggestions
from tests.annotator.builders_rounds import make_round, make_sample, make_sessions, marked, rate_all
from tests.browser import inspect
from tests.team import client_for

TANGLED = (
    "👩‍💻 Fish &amp; **chips 🙂**\r\nfor 🎉 two\r\n\r\n| a | header |\r\n|--|--|\r\n| `x \\| y` | 😀 cell end |\r\n"
)
SELECT = """([first, last]) => {
  const walker = document.createTreeWalker(document.getElementById("session"), NodeFilter.SHOW_TEXT);
  const range = new Range();
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.data.includes(first)) range.setStart(node, node.data.indexOf(first));
    if (node.data.includes(last)) range.setEnd(node, node.data.indexOf(last) + last.length);
  }
  getSelection().removeAllRanges();
  getSelection().addRange(range);
}"""
HIGHLIGHTED = "() => [...CSS.highlights.get('quotes')].join('')"


def open_reader(browser, team, round, member=None):
    page = browser.page(member or team.annotator, team.url("reader", round.pk))
    expect_session(page, round, 0)
    return page


def expect_session(page, round, position):
    key = round.items.get(position=position).session.key
    expect(page.locator("#session")).to_have_attribute("data-session-key", key)
    expect(page.locator("#submit")).to_be_enabled()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def answer_dialog(page, *keys):
    expect(page.locator("dialog")).to_be_visible()
    press(page, *keys)
    expect(page.locator("dialog")).to_have_count(0)


def expect_saved(page):
    expect(page.locator("#save-state[data-state=saved]")).to_be_visible()


def marks():
    return list(
        Mark.objects.order_by("pk").values_list("rating__turn__number", "code_key", "earlier_turn__number", "note")
    )


def test_a_round_is_labelled_without_the_mouse(team, browser):
    round = make_round(team, sessions=3)
    page = open_reader(browser, team, round)

    press(page, "4", "j", "4", "e")
    answer_dialog(page, "1", "Enter")
    press(page, "n")
    page.keyboard.type("It prints")
    press(page, "Escape", "f", "9", "u", "d")
    expect(page.locator("#turn-2 ins").first).to_contain_text("print(a, b)")
    inspect(page, "reader")
    press(page, "k", "D")
    answer_dialog(page, "2", "Enter")
    expect(page.locator("#turn-1 del").first).to_contain_text("print(a, b)")
    press(page, "j")
    press(page, "j", "x", "Escape", "Enter")
    expect(page.locator("#toasts")).to_contain_text("Say what went wrong")
    page.keyboard.type("Only an apology")
    press(page, "Control+Enter")
    expect_session(page, round, 1)
    # In one task, as the machine may be too busy to press twice within the pause.
    page.locator("#submit").evaluate("button => { button.click(); button.click(); }")
    expect_session(page, round, 2)
    press(page, "?")
    inspect(page, "reader-keys")
    answer_dialog(page, "Escape")
    press(page, "s")
    answer_dialog(page, "ArrowDown", "Enter")
    expect(page.locator("#done")).to_be_visible()
    expect_saved(page)
    inspect(page, "reader-done")

    assert marks() == [(2, "must_not_violation", 1, "It prints"), (3, "", None, "Only an apology")]
    assert list(Rating.objects.filter(in_doubt=True).values_list("turn__number", flat=True)) == [2]
    own = Assignment.objects.filter(rater=team.annotator).order_by("item__position")
    assert [(a.state, a.skip_reason) for a in own][1:] == [("submitted", ""), ("skipped", "It is not about coding")]

    press(page, "[")
    expect_session(page, round, 2)
    press(page, "[")
    expect_session(page, round, 1)
    press(page, "/")
    page.keyboard.type("ambig")
    press(page, "Enter", "Enter")
    expect(page.locator("#done")).to_be_visible()
    page.get_by_role("button", name="Finish the round").click()
    page.locator("dialog").get_by_role("button", name="Finish the round").click()
    expect(page.get_by_text("Locked", exact=True)).to_be_visible()
    inspect(page, "round-annotator")
    assert marks()[-1] == (1, "ambiguous_instruction", None, "")
    assert own[1].submissions.count() == 2


def test_selections_become_quotes_at_their_offsets_and_hostile_text_stays_text(team, browser):
    code = "```python\r\ns = '🙂🙂'\r\nfirst = s\r\nlast = 1\r\n```"
    hostile = "<img src=//e.test/x onerror=alert(1)><script>alert(1)</script> ![x](http://e.test/p.png)"
    turns = [("שלום עולם", TANGLED), (hostile, f"{hostile}\n\n{code}"), ("Go on", "word " * 200_000 + "🙂 finis")]
    sessions = make_sessions(team.project, 1, turns=turns)
    round = make_round(team, sessions=sessions, open_coding=True, raters_per_session=1)
    page = open_reader(browser, team, round)

    for first, last in [("chips", "two"), ("&", "&"), (" y", "cell"), ("first", "last"), ("finis", "finis")]:
        if first == "finis":
            press(page, "G", "z")
        page.evaluate(SELECT, [first, last])
        press(page, "n", "x", "Escape")
    press(page, "g", "n", "x")
    page.locator("#turn-1 th span").last.dblclick()
    expect(page.locator(".evidence.is-active .quote")).to_have_text("header")
    expect_saved(page)
    page.reload()
    expect_session(page, round, 0)
    assert page.evaluate(HIGHLIGHTED) == "chips 🙂for 🎉 two& y😀 cellheaderfirst = s\r\nlastfinis"
    inspect(page, "reader-open-coding")
    press(page, "Enter")
    expect(page.locator("#done")).to_be_visible()
    expect_saved(page)

    assert list(Mark.objects.order_by("pk").values_list("quote", flat=True)) == [
        "chips 🙂**\r\nfor 🎉 two", "&amp;", " y` | 😀 cell", "header", "first = s\r\nlast", "finis",
    ]  # fmt: skip


def test_work_survives_a_lost_connection_and_an_expired_sign_in_and_a_stale_tab_is_told(team, browser, settings):
    browser.expects_failed_requests = True
    round = make_round(team, sessions=3)
    page = open_reader(browser, team, round)
    expect(page.locator("#forward")).to_be_enabled()

    page.route("**/api/**", lambda route: route.abort())
    press(page, "1", "Enter")
    expect_session(page, round, 1)
    expect(page.locator("#save-state")).to_contain_text("Not saved yet")
    SignIn.objects.all().delete()
    page.unroute("**/api/**")
    expect(page.locator("#save-state")).to_contain_text("sign in again")
    context = page.context
    page.close()
    assert not Submission.objects.exists()
    name = settings.SESSION_COOKIE_NAME
    context.add_cookies([{"name": name, "value": client_for(team.annotator).cookies[name].value, "url": browser.url}])
    page = context.new_page()
    page.goto(team.url("reader", round.pk))
    expect_session(page, round, 1)
    assert (Submission.objects.count(), marks()) == (1, [(1, "ambiguous_instruction", None, "")])

    stale = browser.page(team.annotator, page.url)
    expect_session(stale, round, 1)
    press(page, "1")
    expect_saved(page)
    press(stale, "2")
    expect(stale.locator("#notices")).to_contain_text("another tab")
    inspect(stale, "reader-stale")
    stale.get_by_role("button", name="Load the saved answer").click()
    expect(stale.locator(".code-toggle[aria-pressed=true]")).to_have_text(re.compile("Ambiguous"))
    press(stale, "2")
    expect_saved(stale)
    press(page, "f")
    page.get_by_role("button", name="Keep this tab's answer").click()
    expect(page.locator("#notices")).to_be_empty()
    expect(page.locator("#doubt")).to_have_attribute("aria-pressed", "true")
    expect_saved(page)
    (draft,) = Assignment.objects.get(draft__isnull=False).draft
    assert ([mark["code"] for mark in draft["marks"]], draft["in_doubt"]) == (["ambiguous_instruction"], True)


def test_suggestions_are_decided_and_a_calibration_shows_the_gold_answer(team, browser):
    round = make_round(team, sessions=None, sample=make_sample(team, frame=1, size=1), instructions="Be strict.")
    turn = round.items.get().session.turns().get(number=2)
    findings = [
        Suggested(turn, "must_not_violation", "It prints.", "print(a, b)", "reply", 1),
        Suggested(turn, "code_rollback"),
    ]
    offer_suggestions(actor=team.expert, round=round, detector="rules", findings=findings)
    page = open_reader(browser, team, round)
    page.emulate_media(color_scheme="dark")

    press(page, "Enter")
    expect(page.locator(".suggestion")).to_have_count(2)
    inspect(page, "reader-suggestions")
    press(page, "a", "r", "x")
    page.keyboard.type("Rounds too early")
    press(page, "Control+Enter")
    expect(page.locator("#done")).to_be_visible()
    expect_saved(page)
    assert marks() == [(2, "must_not_violation", 1, ""), (2, "", None, "Rounds too early")]

    rate_all(team.second_annotator, round, marked(2, "must_not_violation"))
    page = browser.page(team.owner)
    for name in ("round", "round-sessions"):
        page.goto(team.url(name, round.pk))
        inspect(page, name)
    close_round(actor=team.expert, round=round)
    for name, *args in (("round-list",), ("round-create",), ("round-notes", round.pk)):
        page.goto(team.url(name, *args))
        inspect(page, name)

    practice = create_calibration(actor=team.expert, name="Practice", raters=[team.owner], earlier_round=round)
    page.goto(team.url("reader", practice.pk))
    expect_session(page, practice, 0)
    press(page, "j", "8", "Enter")
    expect(page.locator("#notices")).to_contain_text("on 2 of 3 turns")
    expect(page.locator("#hints")).to_contain_text("Gold answer: Must-Not Violate")
    inspect(page, "reader-calibration")


def test_a_long_session_shows_its_start_while_it_loads(browser, team):
    turns = [(f"Step {number}.", "Done.") for number in range(1, 13)]
    round = make_round(team, sessions=make_sessions(team.project, 1, turns=turns))
    page, held = browser.page(team.annotator, team.url("my-work")), []
    page.route("**/next/", lambda route: route.continue_() if held else held.append(route))
    page.goto(page.url.split("/projects/")[0] + team.url("reader", round.pk))

    expect(page.locator("#opening article")).to_have_count(2)
    inspect(page, "reader-opening")
    held[0].continue_()

    expect_session(page, round, 0)
    expect(page.locator("article.turn")).to_have_count(12)
    theirs = round.items.get().assignments.get(rater=team.second_annotator)
    assert (
        b"Step 1." not in client_for(team.annotator).get(team.url("reader", round.pk), {"session": theirs.pk}).content
    )
