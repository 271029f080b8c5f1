import pytest

from annotator.models import Round
from detectors.models import Run
from ingest.models import Session
from tests.annotator.builders_rounds import make_round, marked, rate_next
from tests.detectors.builders_studies import REPEATED, add_sessions, labelled_sample, run_rules
from tests.team import client_for


def ask(team, **question):
    return client_for(team.expert).get(team.url("api:prevalence"), question)


def row(answer, key=REPEATED):
    return next(code for code in answer.json()["codes"] if code["key"] == key)


def test_labels_are_weighted_by_the_samples_design(team):
    add_sessions(team.project, 2, start=0)
    for start in (14, 18, 22):
        add_sessions(team.project, 2, start=start)
    # Both of model a's sessions repeat, and none of model b's six. Two of each are drawn.
    round = labelled_sample(team, 4, stratify_by="model", equal_strata=True)
    sessions = row(ask(team, round=round.pk, unit="session"))
    assert (sessions["all"]["count"], sessions["all"]["judged"], sessions["all"]["raw"]["value"]) == (2, 4, 0.25)
    assert [(each["group"], each["difference"]["value"]) for each in sessions["groups"]] == [("a", 1), ("b", -1)]
    turns = row(ask(team, round=round.pk, by="turn"))
    assert [(each["group"], each["raw"]["value"]) for each in turns["groups"]] == [("turn 1", 0), ("turn 2", 0.25)]
    assert ask(team, round=round.pk, by="turn", unit="session").status_code == 400


def test_a_disputed_turn_is_left_out_for_that_smell_only(team):
    add_sessions(team.project, 1)
    round = make_round(team, sessions=list(Session.objects.all()))
    rate_next(team.annotator, round, marked(2, REPEATED, earlier_turn=1))
    assert ask(team, round=round.pk).status_code == 409
    rate_next(team.second_annotator, round)
    answer = ask(team, round=round.pk)
    assert (row(answer)["all"]["judged"], row(answer, "code_rollback")["all"]["judged"]) == (1, 2)
    assert "not on a random sample" in answer.json()["warnings"][0]
    assert b"not on a random sample" in ask(team, round=round.pk, file="csv").content
    assert ask(team, round=round.pk, run=run_rules(team.project).pk).status_code == 409


def test_labels_correct_a_detector_that_finds_half(team):
    add_sessions(team.project, 8)
    round, run = labelled_sample(team, 8), run_rules(team.project)
    answer = ask(team, round=round.pk, run=run.pk, unit="session")
    cell = row(answer)["all"]
    assert (cell["raw"]["value"], cell["corrected"]["value"], cell["labelled"]) == pytest.approx((0.25, 0.5, 8))
    assert row(answer, "ambiguous_instruction")["all"]["raw"]["value"] is None

    files = {kind: ask(team, round=round.pk, run=run.pk, file=kind).content for kind in ("csv", "tex", "svg")}
    assert b'"corrected_low"' in files["csv"] and b"Repetitive Response, corrected & 25.0" in files["tex"]
    assert b"<svg" in files["svg"]

    Run.objects.update(profile=run.profile | {"trained_on": ["chat-0", "chat-1"]})
    assert row(ask(team, round=round.pk, run=run.pk, unit="session"))["all"]["labelled"] == 6
    Round.objects.update(shows_suggestions=True)
    assert ask(team, round=round.pk, run=run.pk).status_code == 409


@pytest.mark.parametrize(
    ("by", "group"), [("source", "chats from 0"), ("programming_language", "Go"), ("turns", "2 turns")]
)
def test_each_grouping(team, by, group):
    add_sessions(team.project, 2)
    Session.objects.update(programming_languages=["Go", "SQL"])
    (only,) = row(ask(team, run=run_rules(team.project).pk, by=by))["groups"]
    assert (only["group"], only["raw"]["value"]) == (group, 0.25)
