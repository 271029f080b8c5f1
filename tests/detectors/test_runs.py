import json

import pytest

from annotator.models import Suggestion
from detectors.models import Run, TrainedModel
from detectors.runs import jobs
from detectors.runs.actions import start_run
from detectors.withdrawal import erase_source
from ingest.models import Sample, Session
from smellsort.errors import RefusedError
from tests.annotator.builders_rounds import make_round
from tests.detectors.builders_studies import REPEATED, add_sessions, run_rules, study
from tests.scripted_model import ScriptedModel, refusal
from tests.team import client_for
from workspace.jobs.actions import resume_job
from workspace.jobs.workers import run_unclaimed_jobs


def found(run):
    return sorted(run.findings.filter(is_doubt=False).values_list("turn__conversation__key", flat=True))


def test_a_run_fans_out_and_a_resumed_one_stores_nothing_twice(team, monkeypatch):
    add_sessions(team.project, 9)
    monkeypatch.setattr(jobs, "SESSIONS_A_PART", 4)
    store = jobs._store

    def failing_late(job, run, judged):
        store(job, run, judged)
        if run.sessions.count() == 8:
            monkeypatch.setattr(jobs, "_store", store)
            raise OSError("The disk is full")

    monkeypatch.setattr(jobs, "_store", failing_late)
    run = start_run(actor=team.expert, run=Run(project=team.project))
    run_unclaimed_jobs()
    run = Run.objects.get()
    assert (run.finished_at, run.job.state, run.job.parts.count()) == (None, "failed", 3)

    resume_job(actor=team.expert, job=run.job)
    run_unclaimed_jobs()
    run = Run.objects.get()
    assert run.finished_at and run.job.result["sessions"] == 9
    assert found(run) == ["chat-0", "chat-4", "chat-8"]


def test_simulated_chats_are_judged_only_when_chosen(team):
    with pytest.raises(RefusedError, match="no coding sessions"):
        run_rules(team.project)
    add_sessions(team.project, 1)
    simulated = add_sessions(team.project, 1, start=4, is_simulated=True)
    assert found(run_rules(team.project)) == ["chat-0"]
    assert found(run_rules(team.project, source=simulated)) == ["chat-4"]


def test_the_api_starts_a_run_and_gives_its_findings(team):
    add_sessions(team.project, 4)
    client = client_for(team.expert)
    pk = client.post(team.url("api:detector-run-list"), {"live": True}).json()["id"]
    run_unclaimed_jobs()
    run = client.get(team.url("api:detector-run", pk)).json()
    codes = {code["key"]: code for code in run["codes"]}
    assert run["profile"]["sees_later_turns"] is False
    assert codes[REPEATED]["findings"] == 1 and codes["ambiguous_instruction"]["not_covered"]
    (finding,) = client.get(team.url("api:detector-run-findings", pk), {"code": REPEATED}).json()["results"]
    assert (finding["conversation_id"], finding["turn"], finding["earlier_turn"]) == ("chat-0", 2, 1)
    assert b'"chat-0",2,"repetitive_response"' in client.get(team.url("detector-run-findings", pk)).content


def test_a_judge_needs_an_owners_consent_and_its_failures_stay_unscored(team, monkeypatch):
    add_sessions(team.project, 2)

    def judge(request):
        if "row 1 of" in request.text:
            return refusal()
        claims = [
            {"code": REPEATED, "quote": quote, "earlier_turn": 1, "reason": "Again.", "confidence": 0.9}
            for quote in ("rows = load(0)", "made up")
        ]
        return {"turns": [{"turn": 1, "findings": []}, {"turn": 2, "findings": claims}]}

    with ScriptedModel(judge) as server:
        server.make_default(monkeypatch)
        request = {"detector": "llm", "model": "judge"}
        assert client_for(team.expert).post(team.url("api:detector-run-list"), request).status_code == 409
        owner, url = client_for(team.owner), team.url("detector-run-create-llm")
        plan = owner.post(url, {"model": "judge"}, format="multipart").context["consent"].plan
        assert plan.estimate.calls == 2 and not server.requests and not Run.objects.exists()
        owner.post(url, {"model": "judge", "accept": plan.fingerprint}, format="multipart")
        run_unclaimed_jobs()
    run = Run.objects.get()
    assert found(run) == ["chat-0"]
    assert (run.job.result["dropped"], run.job.result["failed"]) == (1, 2)
    table = owner.get(team.url("api:prevalence"), {"run": run.pk}).json()
    assert table["codes"][-1]["all"]["judged"] == 2
    assert "because a call failed" in owner.get(team.url("detector-run", run.pk)).text
    replies = b"".join(owner.get(team.url("detector-run-replies", run.pk))).splitlines()
    assert len(list(map(json.loads, replies))) == 2


@pytest.mark.parametrize(("favour", "numbers"), [("likely", {4, 8}), ("uncertain", {2, 3, 6, 7})])
def test_a_targeted_sample_is_not_random_and_never_gives_prevalence(team, favour, numbers):
    add_sessions(team.project, 9)
    make_round(team, sessions=[Session.objects.get(key="chat-0:1-2")])
    client, run = client_for(team.expert), run_rules(team.project)
    client.post(team.url("api:detector-run-sample", run.pk), {"name": "Leads", "size": 2, "favour": favour})
    sample = Sample.objects.get()
    drawn = set(sample.draws.values_list("session__conversation__key", flat=True))
    assert not sample.is_random and len(drawn) == 2 and drawn <= {f"chat-{number}" for number in numbers}

    round = make_round(team, name="Targeted", sessions=None, sample=sample)
    for basis in ({"round": round.pk}, {"run": run_rules(team.project, sample=sample).pk}):
        answer = client.get(team.url("api:prevalence"), basis)
        assert answer.status_code == 409 and "favours some sessions" in answer.json()["detail"]


def test_findings_become_suggestions_only_when_asked(team):
    add_sessions(team.project, 8)
    round = make_round(team, sessions=list(Session.objects.order_by("pk")[:4]))
    run = run_rules(team.project)
    assert not round.shows_suggestions and not Suggestion.objects.exists()
    answer = client_for(team.expert).post(team.url("api:detector-run-suggest", run.pk), {"round": round.pk})
    round.refresh_from_db()
    suggestion = Suggestion.objects.get()
    assert round.shows_suggestions and answer.json()["count"] == 1
    assert (suggestion.code_key, suggestion.quote, suggestion.earlier_turn_number) == (REPEATED, "rows = load(0)", 1)


def test_the_pages_lead_from_a_run_to_its_sample_and_its_round(team):
    add_sessions(team.project, 5)
    client, run = client_for(team.expert), run_rules(team.project)
    wanted = {"name": "Leads", "size": 2, "favour": "likely", "code": REPEATED}
    answer = client.post(team.url("detector-run-sample", run.pk), wanted, format="multipart")
    assert answer.url == team.url("sample", Sample.objects.get().pk)
    round = make_round(team, sessions=None, sample=Sample.objects.get())
    answer = client.post(team.url("detector-run-suggest", run.pk), {"round": round.pk}, format="multipart")
    assert answer.url == team.url("round", round.pk) and Suggestion.objects.count() == 2
    client.post(team.url("detector-run-delete", run.pk))
    assert not Run.objects.exists() and Suggestion.objects.count() == 2


def test_withdrawing_a_source_erases_its_quotes(team):
    source = add_sessions(team.project, 1)
    add_sessions(team.project, 1, start=4)
    run = run_rules(team.project)
    erase_source(source=source)
    assert found(run) == ["chat-4"] and run.sessions.count() == 1


@pytest.mark.parametrize("link", ["trained_model", "examples_from"])
def test_a_run_that_learned_from_a_hidden_release_is_hidden(team, link):
    release = study(team, 2)
    plain, taught = run_rules(team.project), run_rules(team.project)
    model = TrainedModel.objects.create(project=team.project, name="model", release=release)
    Run.objects.filter(pk=taught.pk).update(**{link: model if link == "trained_model" else release})
    make_round(
        team, name="Again", sessions=None, earlier_round=release.rounds.get(), raters=[team.expert, team.annotator]
    )

    for viewer, expected in ((team.expert, {plain.pk}), (team.owner, {plain.pk, taught.pk})):
        assert {
            run["id"] for run in client_for(viewer).get(team.url("api:detector-run-list")).json()["results"]
        } == expected
    assert client_for(team.expert).get(team.url("detector-run", taught.pk)).status_code == 404
