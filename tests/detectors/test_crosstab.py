import pytest

from annotator.adjudication.actions import give_verdict, open_adjudication
from ingest.sessions.store import session_for
from tests.annotator.builders_labels import labelled_round
from tests.annotator.builders_questions import answer, question_round
from tests.annotator.builders_rounds import make_sessions, rate_next
from tests.commands import smellsort
from tests.detectors.builders_studies import add_sessions, run_rules
from tests.team import client_for

R, V = "code_rollback", "must_not_violation"


def crosstab(rows, columns, *flags, round="Imported"):
    return smellsort("crosstab", "--project", "study", "--round", round, "--rows", rows, "--columns", columns, *flags)


def cells(*arguments, **options):
    table = crosstab(*arguments, "--json", **options).json
    rows = zip(table["rows"], table["counts"], strict=True)
    return {(row, key): n for row, counts in rows for key, n in zip(table["columns"], counts, strict=True) if n}


def test_codes_by_codes_and_by_the_next_turns(team):
    labelled_round(team.project, ann="- rv r  r . v  v - -")
    assert cells("code", "code") == {(R, R): 3, (V, V): 3, (R, V): 1, (V, R): 1}
    # The second chat's unrated turn joins nothing, and a chat's last turn is followed by nothing.
    assert cells("code", "next-code") == {(R, R): 1, (V, R): 1}
    assert cells("code", "next-code", "--with-none")[V, "__none__"] == 1
    table = crosstab("code", "next-code", "--json").json
    assert table["shares"][table["rows"].index(V)][table["columns"].index(R)] == 0.5


def test_a_disputed_turn_counts_once_it_has_a_verdict(team):
    round = labelled_round(team.project, ann="- rv r", bob="- r r")
    assert cells("code", "model") == {(R, "unknown"): 1}
    assert "because of a dispute: 1 turn" in crosstab("code", "model").stderr
    open_adjudication(actor=team.expert, round=round)
    give_verdict(actor=team.expert, item=round.items.get(), number=2, code_keys=[R, V])
    assert cells("code", "model") == {(R, "unknown"): 2, (V, "unknown"): 1}


def test_a_sessions_answer_holds_for_its_turns_which_need_not_be_adjacent(team):
    whole, other = make_sessions(team.project, 2)
    sessions = [whole, session_for(conversation=other.conversation, turn_numbers=[1, 3])]
    round = question_round(team, sessions=sessions, raters=[team.annotator], name="Imported")
    rate_next(team.annotator, round, *answer("ask+low fix fix"))
    rate_next(team.annotator, round, *answer("ask+high ask thank")[::2])
    assert cells("role", "outcome") == {("ask", "low"): 1, ("fix", "low"): 2, ("ask", "high"): 1, ("thank", "high"): 1}
    assert cells("role", "next:role") == {("ask", "fix"): 1, ("fix", "fix"): 1, ("ask", "thank"): 1}
    assert cells("outcome", "month", "--unit", "session") == {("low", "unknown"): 1, ("high", "unknown"): 1}


def test_an_unknown_axis_is_answered_with_those_that_there_are(team):
    labelled_round(team.project, ann="- r")
    outcome = crosstab("code", "metadata:type")
    assert (outcome.status, "next-code" in outcome.stderr and "month" in outcome.stderr) == (1, True)


@pytest.mark.parametrize(("suffix", "text"), [("csv", b"code_rollback"), ("tex", b"1 (50.0\\%)"), ("svg", b"<svg")])
def test_files_for_a_paper(team, tmp_path, suffix, text):
    labelled_round(team.project, ann="- r")
    crosstab("code", "model", "--out", tmp_path / f"table.{suffix}")
    assert text in (tmp_path / f"table.{suffix}").read_bytes()


@pytest.mark.parametrize("by", ["model", "turn", "month"])
def test_every_cell_of_prevalence_opens_as_many_turns_as_it_counts(team, by):
    add_sessions(team.project, 3)
    bases = [{"run": run_rules(team.project).pk}, {"round": labelled_round(team.project, ann="- rv r r . v").pk}]
    client, opened = client_for(team.expert), 0
    for query in (basis | {"by": by} for basis in bases):
        for code in client.get(team.url("api:prevalence"), query).json()["codes"]:
            for cell in (cell for cell in [code["all"], *code["groups"]] if cell["count"]):
                place = {"code": code["key"], "group": cell.get("group", "")}
                assert client.get(team.url("api:prevalence-cell"), query | place).json()["count"] == cell["count"]
                opened += 1
    assert opened > 4
