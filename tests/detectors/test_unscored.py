"""A job's state tells the truth about calls that failed or hang."""

import threading

import pytest

from detectors.models import Evaluation, Run
from detectors.runs.actions import start_run
from ingest.sessions.actions import start_split
from tests.deployment import wait_for
from tests.detectors.builders_studies import add_sessions, study
from tests.scripted_model import ScriptedModel, failure, outage
from tests.smellsort.detection.test_llm import all_clean
from tests.team import client_for
from workspace.endpoints.plans import Cap
from workspace.jobs.actions import cancel_job
from workspace.jobs.workers import run_unclaimed_jobs
from workspace.models import Job


@pytest.fixture
def server(monkeypatch):
    with ScriptedModel(all_clean) as server:
        server.make_default(monkeypatch)
        yield server


def judge(team, **options):
    return start_run(actor=team.owner, run=Run(project=team.project, detector="llm", model="judge"), **options)


def shown(team, name, *args, **query):
    run_unclaimed_jobs()
    return client_for(team.owner).get(team.url(name, *args), query).text


def state(job):
    return Job.objects.get(pk=job.pk).state


def test_a_run_in_which_every_call_failed_has_failed(team, server):
    add_sessions(team.project, 2)
    server.script(outage())
    run = judge(team)
    page = shown(team, "detector-run", run.pk)
    assert "4 of 4 turns went unscored" in page and "found none" not in page
    assert (state(run.job), Run.objects.get().finished_at) == ("failed", None)


def test_unscored_work_shows_with_the_results_and_is_retried_alone(team, server):
    add_sessions(team.project, 3)
    server.script(lambda request: outage() if "row 1 of" in request.text else all_clean(request))
    run = judge(team)
    assert "Retry what failed" in shown(team, "detector-run", run.pk)
    assert "incomplete" in shown(team, "detector-list")
    assert "Failed calls left 2 of" in shown(team, "prevalence", run=run.pk)

    server.script(all_clean)
    server.requests.clear()
    assert client_for(team.owner).post(team.url("api:job-resume", run.job.pk)).status_code == 200
    assert "Failed calls" not in shown(team, "prevalence", run=run.pk)
    assert (len(server.requests), run.sessions.count()) == (1, 3)
    assert client_for(team.owner).post(team.url("api:job-resume", run.job.pk)).status_code == 409


def test_at_a_cap_the_only_way_on_is_to_raise_it(team, server):
    add_sessions(team.project, 3)
    run = judge(team, cap=Cap(max_calls=1))
    page, resume = shown(team, "detector-run", run.pk), team.url("api:sending-resume", run.job.sending.pk)
    assert team.url("job-resume", run.job.pk) not in page
    assert page.index("Stopped at the cap") < page.index("Resume with this cap") < page.index("<table")
    assert "Raise that cap" in client_for(team.owner).post(resume, {"max_calls": 1}).data["detail"]
    client_for(team.owner).post(resume, {"max_calls": 3})
    run_unclaimed_jobs()
    assert state(run.job) == "done"


def test_a_silent_endpoint_holds_up_nothing_and_can_be_cancelled(job_thread, team, server, monkeypatch):
    monkeypatch.setattr("smellsort.llm.connection.SLOW_SECONDS", 0)
    add_sessions(team.project, 1)
    answer = threading.Event()
    server.script(lambda request: answer.wait() and "Late.")
    try:
        job = judge(team).job
        wait_for(lambda: "Waiting for endpoint default" in Job.objects.get(pk=job.pk).message, "the reason")
        other = start_split(project=team.project, actor=team.owner)
        wait_for(lambda: state(other) == "done", "the other job")
        cancel_job(actor=team.owner, job=job)
        wait_for(lambda: state(job) == "cancelled", "the cancelling")
    finally:
        answer.set()


def test_a_wait_for_a_rate_limit_is_shown(job_thread, team, server):
    add_sessions(team.project, 1)
    server.script(failure(429, headers={"Retry-After": "500"}))
    job = judge(team).job
    wait_for(lambda: "asked for a pause" in Job.objects.get(pk=job.pk).message, "the reason")
    cancel_job(actor=team.owner, job=job)
    wait_for(lambda: state(job) == "cancelled", "the cancelling")


def test_only_an_owner_deletes_a_judges_evaluation_or_reads_its_prompts(team, server):
    request = {"release": study(team, 12).pk, "detector": "llm", "model": "judge", "split": "all"}
    pk = client_for(team.owner).post(team.url("api:evaluation-list"), request).data["id"]
    run_unclaimed_jobs()
    expert, replies = client_for(team.expert), team.url("evaluation-file", pk, "jsonl")
    assert (expert.get(replies).status_code, client_for(team.owner).get(replies).status_code) == (404, 200)
    assert (expert.delete(team.url("api:evaluation", pk)).status_code, Evaluation.objects.count()) == (409, 1)
