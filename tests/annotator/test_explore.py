"""Labels on a conversation's page, under a code and in a dump, and who may see them there."""

import pytest
from playwright.sync_api import expect

from annotator.explore.actions import add_note, make_card
from annotator.models import TurnNote
from annotator.rounds.raters import finish_round
from detectors.models import Run
from ingest.models import Session
from smellsort_site.withdrawal.actions import withdraw_source
from taxonomy.versions import edits
from taxonomy.versions.actions import Start, publish, start_draft
from tests.annotator.builders_rounds import make_round, marked, rate_all, rate_next
from tests.annotator.test_reader_browser import SELECT
from tests.browser import inspect
from tests.detectors.builders_studies import run_rules
from tests.team import client_for
from workspace.jobs.foreground import run_in_foreground

CODE = "must_not_violation"


@pytest.fixture
def round(team):
    """The expert has yet to rate it. The annotators agree on turn 2 of the first chat, and differ on the second."""
    round = make_round(team, raters=[team.annotator, team.second_annotator, team.expert], raters_per_session=3)
    rate_all(team.annotator, round, marked(2, CODE, quote="print(a, b)", note="RATERS-NOTE"))
    rate_next(team.second_annotator, round, marked(2, CODE))
    rate_next(team.second_annotator, round)
    return round


def chats(round):
    return [item.session.conversation for item in round.items.order_by("position")]


def test_a_code_lists_its_turns_and_conversations_and_locks_nothing(team, round):
    client, keys = client_for(team.owner), [chat.key for chat in chats(round)]
    found = client.get(team.url("api:code-turns", round.version_id, CODE)).json()["results"]
    assert [(each["conversation_id"], each["turn"], each["badge"]) for each in found] == [
        (keys[0], 2, ""),
        (keys[1], 2, "disputed"),
    ]
    assert found[0]["quotes"] == [["print(a, b)", "RATERS-NOTE"]]
    for code, expected in ((CODE, keys), ("historical_instruction_compliance", keys), ("code_rollback", [])):
        listed = client.get(team.url("api:conversation-list"), {"code": code}).json()["results"]
        assert [each["key"] for each in listed] == expected
    assert client.get(team.url("api:conversation-list"), {"code": "gone"}).status_code == 400
    assert not round.items.exclude(locked_at=None).exists()


def test_a_merged_code_has_the_turns_of_its_parts(team, round):
    draft = start_draft(actor=team.owner, start=Start.CURRENT)
    edits.merge_code(actor=team.owner, version=draft, key=CODE, into="code_rollback")
    version = publish(actor=team.owner, version=draft)
    assert "2 labelled turns" in client_for(team.owner).get(team.url("code", version.pk, "code_rollback")).text


def test_every_new_page_and_route_is_blind_until_the_expert_finishes(team, round):
    chat, table = chats(round)[0], f"round={round.pk}&rows=code&columns=model"
    add_note(actor=team.owner, conversation=chat, turn=1, text="OWNERS-NOTE")
    Session.objects.update(is_current=True)
    run_rules(team.project)
    finding = Run.objects.get().findings.create(
        session=chat.sessions.get(), turn=chat.turns.get(number=3), code="code_rollback", score=1, reason="FINDING"
    )
    told = {
        team.url("conversation", chat.pk): ["RATERS-NOTE", "OWNERS-NOTE", finding.reason, "Must-Not"],
        team.url("api:conversation-annotations", chat.pk): ["RATERS-NOTE", "OWNERS-NOTE", finding.reason, CODE],
        team.url("code", round.version_id, CODE): ["RATERS-NOTE", chat.key],
        team.url("api:code-turns", round.version_id, CODE): ["RATERS-NOTE", chat.key],
        f"{team.url('conversation-list')}?code={CODE}": ["Write add"],
        f"{team.url('api:conversation-list')}?code={CODE}": [chat.key],
        team.url("dump", "labels"): [CODE],
        f"{team.url('api:dump', 'labels')}?round={round.pk}": [CODE],
        f"{team.url('crosstab')}?{table}": [f"row={CODE}"],
        f"{team.url('crosstab')}?{table}&file=csv": [f"{CODE}"],
        f"{team.url('api:crosstab')}?{table}": [CODE],
    }
    for prefix in ("", "api:"):
        told[f"{team.url(prefix + 'crosstab-cell')}?{table}&row={CODE}&column=unknown"] = ["RATERS-NOTE"]
        told[f"{team.url(prefix + 'prevalence-cell')}?round={round.pk}&code={CODE}"] = ["RATERS-NOTE"]

    def seen(member):
        texts = {url: client_for(member).get(url).getvalue().decode() for url in told}
        return {url: [word for word in words if word in texts[url]] for url, words in told.items()}

    assert not any(seen(team.expert).values()) and not any(seen(team.annotator).values())
    assert "hidden from you until" in client_for(team.expert).get(team.url("conversation", chat.pk)).text
    assert client_for(team.expert).post(team.url("api:turn-note-card", TurnNote.objects.get().pk)).status_code == 404
    rate_all(team.expert, round, marked(2, CODE))
    finish_round(actor=team.expert, round=round)
    assert seen(team.expert) == told


def test_a_note_is_stored_once_becomes_one_card_and_loses_its_quote_in_a_withdrawal(team, round):
    chat, client = chats(round)[0], client_for(team.owner)
    body = {"turn": 2, "text": "It prints.", "quote": "print(a, b)"}
    first, second = (client.post(team.url("api:turn-note-create", chat.pk), body).json() for _ in range(2))
    assert first == second and first["quote_side"] == "reply"
    assert client.post(team.url("api:turn-note-create", chat.pk), body | {"turn": 9}).status_code == 400
    note = TurnNote.objects.get()
    card = make_card(actor=team.owner, note=note)
    assert (make_card(actor=team.owner, note=note), card.note, card.quote) == (card, "It prints.", "print(a, b)")

    run_in_foreground(withdraw_source(actor=team.owner, source=chat.source))
    assert list(TurnNote.objects.values_list("text", "quote")) == [("It prints.", "")]
    assert client.post(team.url("api:turn-note-create", chat.pk), body).status_code == 409


def test_an_expert_reads_labels_in_a_conversation_and_makes_a_card_there(team, round, browser):
    page = browser.page(team.owner, team.url("code", round.version_id, CODE))
    inspect(page, "code-turns")
    page.get_by_role("link", name="turn 2").first.click()
    expect(page.locator(".annotations").nth(1)).to_contain_text("2 of 2 raters")
    page.wait_for_load_state()
    page.evaluate(SELECT.replace('"session"', '"turns"'), ["Sorry", "that"])
    page.keyboard.press("n")
    page.keyboard.type("An apology, and <b>no</b> fix.")
    page.get_by_role("button", name="Save the note").click()
    page.get_by_role("button", name="Make it a card").click()
    expect(page.get_by_role("link", name="Card 1 of Notes from reading")).to_be_visible()
    inspect(page, "conversation-labels")
    card = TurnNote.objects.get().card
    assert (card.turn.number, card.quote, card.note) == (3, "Sorry about that", "An apology, and <b>no</b> fix.")
