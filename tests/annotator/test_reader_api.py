import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotator.adjudication.actions import open_adjudication
from annotator.models import Assignment, Mark, Rating, Submission
from annotator.rounds.actions import close_round
from annotator.rounds.raters import finish_round
from annotator.rounds.suggestions import Suggested, offer_suggestions
from annotator.rounds.withdrawal import erase_quotes
from smellsort.errors import RefusedError
from tests.annotator.builders_rounds import TURNS, make_round, make_sessions, rate_all
from tests.team import client_for


class Tab:
    """The reader's requests, as one browser tab makes them."""

    def __init__(self, team, round, name="tab"):
        self.team, self.round, self.name, self.sequence = team, round, name, 0
        self.client = client_for(team.annotator)
        self.session = self.next().json()

    def next(self, *besides):
        return self.client.post(self.team.url("api:round-next", self.round.pk), {"besides": besides})

    def get(self, name="assignment", *args, **query):
        return self.client.get(self.team.url(f"api:{name}", self.session["id"], *args), query)

    def write(self, action, *answer, **fields):
        self.sequence += 1
        stamp = {"revision": self.session["revision"], "writer": self.name, "sequence": self.sequence}
        send = self.client.put if action == "draft" else self.client.post
        return send(
            self.team.url(f"api:assignment-{action}", self.session["id"]), {"answer": answer, **stamp, **fields}
        )


def on(turn, code="code_rollback", **evidence):
    return {"turn": turn, "marks": [{"code": code, **evidence}]}


def codes():
    return sorted(Mark.objects.values_list("rating__turn__number", "code_key"))


@pytest.fixture
def round(team):
    return make_round(team)


@pytest.fixture
def tab(team, round):
    return Tab(team, round)


def test_a_clean_submit_rates_every_turn_and_a_draft_rates_none(tab, round):
    tab.write("draft", on(2))
    assert not Rating.objects.exists()
    assert tab.get().json()["answer"][0]["marks"][0]["code"] == "code_rollback"

    assert tab.write("submit", seconds=41).json()["state"] == "submitted"

    assert [(r.turn.number, r.covered_keys) for r in Rating.objects.order_by("pk")] == [
        (number, round.code_keys) for number in (1, 2, 3)
    ]
    assert codes() == []
    assert Assignment.objects.get(pk=tab.session["id"]).seconds == 41


def test_a_mark_keeps_its_evidence_and_the_quote_comes_from_the_stored_text(team):
    sessions = make_sessions(team.project, 1, turns=[("a", "b"), ("c", "🙂 one\r\n**two**")])
    tab = Tab(team, make_round(team, sessions=sessions))
    evidence = {"note": "why", "earlier_turn": 1, "quote": "wrong", "quote_side": "reply", "quote_start": 2}

    tab.write("submit", on(2, **evidence, quote_end=12) | {"in_doubt": True, "note": "hm"})

    mark = Mark.objects.get()
    assert (mark.quote, mark.note, mark.earlier_turn.number) == ("one\r\n**two", "why", 1)
    assert (mark.rating.in_doubt, mark.rating.note) == (True, "hm")


def test_the_next_session_passes_over_those_in_hand_and_then_there_is_none(tab):
    second = tab.next(tab.session["id"]).json()

    assert second["session"] != tab.session["session"]
    assert tab.next().json()["id"] == tab.session["id"]
    assert tab.next(tab.session["id"], second["id"]).status_code == 204


@pytest.mark.parametrize("stamp", [{"sequence": 1}, {"writer": "", "sequence": 0}])
def test_a_double_submit_stores_once(tab, stamp):
    assert [tab.write("submit", on(2), **stamp).status_code for _ in range(2)] == [200, 200]

    assert (Submission.objects.count(), codes()) == (1, [(2, "code_rollback")])


def test_a_late_copy_of_an_old_write_changes_nothing(tab):
    tab.write("draft", on(2))
    tab.write("submit", on(3))

    assert tab.write("draft", on(2), sequence=1).json()["has_draft"] is False
    assert codes() == [(3, "code_rollback")]


@pytest.mark.parametrize("action", ["draft", "submit", "skip"])
def test_a_stale_tab_is_told_so_and_overwrites_nothing(team, round, tab, action):
    stale = Tab(team, round, "other")
    tab.write("draft", on(2))

    response = stale.write(action, on(3), reason="no")

    assert (response.status_code, response.json()["code"]) == (409, "stale")
    assert [given["turn"] for given in tab.get().json()["answer"]] == [2]


def test_a_revision_counts_once_it_is_submitted_and_the_earlier_answer_is_kept(team, round, tab):
    tab.write("submit", on(2))
    tab.write("draft", on(3))
    assert codes() == [(2, "code_rollback")]
    with pytest.raises(RefusedError, match="did not submit it again"):
        finish_round(actor=team.annotator, round=round)

    tab.write("submit", on(3))

    assert codes() == [(3, "code_rollback")]
    assert [entry["answer"][0]["turn"] for entry in tab.get().json()["history"]] == [3, 2]


@pytest.mark.parametrize(
    ("lock", "by", "reason"),
    [
        (close_round, "expert", "closed"),
        (finish_round, "annotator", "finished"),
        (open_adjudication, "expert", "adjud"),
    ],
)
def test_locked_work_cannot_change(team, round, tab, lock, by, reason):
    tab.write("submit", on(2))
    rate_all(team.second_annotator, round)
    lock(actor=getattr(team, by), round=round)

    for action in ("draft", "submit"):
        response = tab.write(action, on(3))
        assert response.status_code == 409
        assert reason in response.json()["detail"]
    assert codes() == [(2, "code_rollback")]
    assert reason in tab.get().json()["locked"]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ([on(9)], "Turn 9 is not part"),
        ([on(2), on(2)], "twice"),
        ([on(2, "nonsense")], "does not ask about nonsense"),
        ([on(2, earlier_turn=2)], "does not come before"),
        ([on(1)], "Code Rollback needs an earlier turn"),
        ([on(2, quote="absent")], "not in its text"),
        ([on(2, quote_side="reply", quote_start=3, quote_end=9999)], "an end in its text"),
        ([on(2, "", quote="round")], "Say what went wrong"),
        ([on(2, note="a\0b")], "Null characters"),
    ],
)
def test_a_bad_answer_is_refused_with_its_cause(tab, answer, message):
    response = tab.write("submit", *answer)

    assert response.status_code == 400
    assert message in response.json()["detail"]
    assert not Rating.objects.exists()


def test_submit_and_next_take_the_same_queries_whatever_the_size(team):
    def queries(name, sessions, turns, marked):
        tab = Tab(team, make_round(team, name=name, sessions=make_sessions(team.project, sessions, turns=turns)))
        with CaptureQueriesContext(connection) as captured:
            assert tab.write("submit", *map(on, marked)).status_code == tab.next().status_code == 200
        return len(captured)

    assert queries("small", 2, TURNS, [2]) == queries("large", 20, TURNS * 10, range(2, 30))


def test_a_block_is_compared_with_its_earlier_version_or_a_chosen_turn(tab):
    (change,) = tab.session["changes"]
    place = {name: change[name] for name in ("turn", "side", "start", "end")}
    assert (change["turn"], change["against"], change["added"], change["removed"]) == (2, 1, 2, 1)

    assert "print(a, b)" in tab.get("assignment-diff", **place).json()["html"]
    assert tab.get("assignment-diff", **place | {"turn": 1, "against": 2}).json()["removed"] == 2
    assert tab.get("assignment-diff", **place, against=3).json()["detail"] == "Turn 3 has no code."


def test_a_long_session_gets_its_later_colours_on_request(team):
    turns = [("x " * 7_000, "ok"), *TURNS]
    tab = Tab(team, make_round(team, sessions=make_sessions(team.project, 1, turns=turns)))

    assert tab.session["uncoloured"] == [2, 3, 4]
    assert 'class="k"' not in tab.session["html"]
    assert 'class="k"' in tab.get("assignment-turn", 2).json()["html"]


def test_suggestions_are_off_until_offered_and_cannot_change_once_seen(team, round):
    turn = round.items.get(position=0).session.turns().get(number=2)
    findings = [Suggested(turn, "must_not_violation", "It prints", "print(a, b)", "reply", 1), Suggested(turn, "other")]
    findings.append(Suggested(turn.conversation.turns.get(number=1), "code_rollback"))
    assert Tab(team, round).session["suggestions"] == []

    assert offer_suggestions(actor=team.expert, round=round, detector="rules", findings=findings) == 1

    tab = Tab(team, round)
    (found,) = tab.session["suggestions"]
    assert turn.reply[found["quote_start"] : found["quote_end"]] == "print(a, b)"
    assert (found["turn"], found["code"], found["earlier_turn"]) == (2, "must_not_violation", 1)
    tab.write("submit")
    with pytest.raises(RefusedError, match="have been submitted"):
        offer_suggestions(actor=team.expert, round=round, detector="rules", findings=[])


def test_withdrawing_a_source_erases_its_quotes_everywhere_and_keeps_the_codes(team, round, tab):
    tab.write("submit", on(2, quote="print(a, b)"))
    tab.write("draft", on(2, quote="print(a, b)", note="again"))

    erase_quotes(source=team.project.sources.get())

    stored = [list(model.objects.values()) for model in (Mark, Submission, Assignment)]
    assert "print(a, b)" not in repr(stored)
    assert codes() == [(2, "code_rollback")]
    assert [bool(item.excluded_reason) for item in round.items.order_by("position")] == [False, True]
