import pytest
from scipy.stats import binomtest

from annotator.adjudication.actions import give_verdict, open_adjudication
from annotator.rounds.actions import close_round
from annotator.rounds.raters import finish_round
from detectors.models import Run as DetectorRun
from detectors.runs.actions import start_run
from ingest.models import Session
from simulation.comparison.pairs import mcnemar
from tests.annotator.builders_rounds import make_round, marked, rate_all
from tests.scripted_model import outage
from tests.simulation.builders_runs import cast, make_runs
from tests.simulation.builders_tasks import ADD, wildbench
from tests.team import client_for
from workspace.jobs.workers import run_unclaimed_jobs
from workspace.projects.actions import rater_named


def compared(team, runs, **query):
    return client_for(team.expert).get(team.url("api:simulation-comparison"), {"runs": [r.pk for r in runs], **query})


def test_pairs_use_only_the_tasks_that_both_scored(team, endpoint):
    def answer(request):
        if request.model == "weak" and "DOWN" in request.text:
            return outage()
        if request.model == "weak" and "EASY" in request.text:
            return ADD
        return "I give up." if request.model == "weak" and "HARD" in request.text else cast(request)

    endpoint.script(answer)
    tasks = [wildbench(word, word) for word in ("EASY", "USUAL", "HARD", "DOWN")]
    [pair] = compared(team, make_runs(team, tasks, "weak", "good", max_turns=2)).json()["pairs"]
    assert [pair[key] for key in ("shared", "both_solved", "only_first", "only_second", "p_value")] == [3, 2, 0, 1, 1]
    success, turns, tokens = (pair["differences"][key] for key in ("success_rate", "turns", "tokens"))
    assert success["change"] == pytest.approx({"value": 1 / 3, "low": 0, "high": 1})
    assert (turns["first"], turns["second"], tokens["first"], tokens["second"]) == (1.5, 1, 25, 15)


@pytest.mark.parametrize(("first", "second"), [(0, 6), (9, 3), (4, 4)])
def test_mcnemar_is_the_exact_binomial_test(first, second):
    assert mcnemar(first, second) == pytest.approx(binomtest(first, first + second).pvalue)


@pytest.mark.parametrize(("without", "is_flagged"), [([], True), (["rules"], False), (["repair"], False)])
def test_a_detector_that_ince_repaired_against_is_flagged(team, endpoint, without, is_flagged):
    runs = make_runs(team, [wildbench(1)], "good", arm="both", without=without)
    found = compared(team, runs).json()
    assert [run["repaired_against_this_detector"] for run in found["runs"]] == [False, is_flagged]
    assert found["pairs"][0]["smells"]["repetitive_response"]["is_flagged"] == is_flagged


def test_the_rules_count_smells_in_the_models_own_turns(team, endpoint):
    reply = "```python\nimport numpy as np\n\ndef total(xs):\n    return np.sum(xs)\n```"
    chat = ["Write a Python function that sums a list. Do not use numpy.", "OK.", "Go on.", reply, "It still fails."]
    endpoint.script(lambda request: cast(request) if request.schema else reply)
    runs = make_runs(team, [wildbench(1, conversation_input=chat)], "m", max_turns=1)
    assert runs[0].outcomes.get().smells["repetitive_response"] == [1, 1]
    assert compared(team, runs).json()["runs"][0]["smell_rates"]["repetitive_response"]["value"] == 1
    start_run(actor=team.expert, run=DetectorRun(project=team.project, source=runs[0].source))
    run_unclaimed_jobs()
    again = compared(team, runs, counted_by="detector:rules").json()
    assert again["runs"] == compared(team, runs).json()["runs"]


def test_peoples_labels_count_once_the_viewer_may_see_them(team, endpoint):
    runs = make_runs(team, [wildbench(1)], "weak", arm="both")
    round = make_round(team, sessions=list(Session.objects.all()), raters=[team.annotator, team.expert])
    rate_all(team.annotator, round, marked(3, "repetitive_response", earlier_turn=2))
    rate_all(team.expert, round)
    assert compared(team, runs, counted_by=f"round:{round.pk}").status_code == 400
    finish_round(actor=team.expert, round=round)
    found = compared(team, runs, counted_by=f"round:{round.pk}").json()["runs"]
    assert [run["smell_rates"]["repetitive_response"]["value"] for run in found] == [0.25, 0.25]
    assert not found[1]["repaired_against_this_detector"]


def test_runs_on_other_tasks_are_not_compared(team, endpoint):
    runs = [*make_runs(team, [wildbench(1)], "good"), *make_runs(team, [wildbench(2)], "good")]
    assert "same tasks" in compared(team, runs).json()["detail"]


def test_a_rounds_rate_follows_its_verdicts_and_leaves_out_model_raters(team, endpoint):
    runs = make_runs(team, [wildbench(1)], "weak", arm="both")
    model = rater_named(project=team.project, name="judge", kind="model")
    round = make_round(team, sessions=list(Session.objects.order_by("pk")), raters=[team.annotator, model])
    rate_all(team.annotator, round, marked(3, "repetitive_response", earlier_turn=2))
    rate_all(model, round)
    close_round(actor=team.expert, round=round)
    open_adjudication(actor=team.expert, round=round)
    give_verdict(actor=team.expert, item=round.items.first(), number=3, code_keys=[], reason="It was asked for.")

    found = compared(team, runs, counted_by=f"round:{round.pk}").json()["runs"]
    assert sorted(run["smell_rates"]["repetitive_response"]["value"] for run in found) == [0, 0.5]
