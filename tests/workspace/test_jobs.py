from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from smellsort.errors import InputError, RefusedError, SmellsortError
from tests.team import client_for
from workspace.audit.actions import record
from workspace.jobs import leases
from workspace.jobs.actions import cancel_job, enqueue, resume_job
from workspace.jobs.foreground import run_in_foreground
from workspace.jobs.run import job_kind, run_job
from workspace.jobs.workers import check_in, run_unclaimed_jobs
from workspace.models import Event, Job

interruptions = {}


@job_kind("test.count")
def count(run):
    for number in range(run.checkpoint.get("next", 0), run.params["to"]):
        interruptions.pop(("before", number), lambda job: None)(run.job)
        with run.batch(checkpoint={"next": number + 1}, done=number + 1, total=run.params["to"]):
            record(project=run.project, actor=None, action="test.counted", summary=str(number))
            interruptions.pop(("within", number), lambda job: None)(run.job)
    return {"to": run.params["to"]}


@job_kind("test.fan")
def fan(run):
    return {"parts": run.fan_out("test.count", [{"to": 1}, {"to": 3}, {"to": 2}])}


@pytest.fixture
def start(team):
    interruptions.clear()

    def start(kind="test.count", **options):
        return enqueue(project=team.project, actor=team.owner, kind=kind, title="Count", params={"to": 3}, **options)

    return start


def counted():
    return list(Event.objects.filter(action="test.counted").order_by("pk").values_list("summary", flat=True))


def raising(error):
    def interrupt(job):
        raise error

    return interrupt


def expire(job):
    Job.objects.filter(pk=job.pk).update(lease_until=timezone.now() - timedelta(minutes=1))


def settled(job):
    run_unclaimed_jobs()
    job.refresh_from_db()
    return job


def test_a_repeated_message_runs_a_job_once(start):
    job = start()

    run_job(job.pk)
    run_job(job.pk)

    assert counted() == ["0", "1", "2"]
    assert (settled(job).state, job.result) == ("done", {"to": 3})


def test_a_failed_batch_is_undone_and_a_resume_repeats_only_that_batch(team, start):
    interruptions["within", 1] = raising(InputError("Line 2 is broken."))
    job = settled(start())
    assert (job.state, job.error, counted()) == ("failed", "Line 2 is broken.", ["0"])

    resume_job(actor=team.owner, job=job)

    assert (settled(job).state, counted()) == ("done", ["0", "1", "2"])


def test_a_database_hiccup_is_retried(start):
    interruptions["within", 1] = raising(OperationalError("database is locked"))

    assert (settled(start()).state, counted()) == ("done", ["0", "1", "2"])


def test_a_worker_that_lost_its_lease_writes_nothing_more(start):
    interruptions["before", 1] = lambda job: (expire(job), leases.claim(job.pk))

    job = settled(start())

    assert (job.state, counted()) == ("running", ["0"])
    expire(job)
    assert (settled(job).state, counted()) == ("done", ["0", "1", "2"])


def test_a_job_that_keeps_killing_its_worker_is_given_up(start):
    job = start()
    for _ in range(4):
        leases.claim(job.pk)
        expire(job)

    assert "died 4 times" in settled(job).error


def test_cancelling_keeps_what_was_committed(team, start):
    interruptions["before", 2] = lambda job: cancel_job(actor=team.owner, job=job)

    assert (settled(start()).state, counted()) == ("cancelled", ["0", "1"])


def test_an_expert_cannot_restart_an_owners_job(team, start):
    with pytest.raises(RefusedError, match="Only an owner"):
        resume_job(actor=team.expert, job=start())


def test_parts_come_back_in_order_and_a_resume_keeps_the_finished_ones(team, start):
    interruptions["within", 2] = raising(InputError("The second part is broken."))
    job = settled(start("test.fan"))
    assert job.error == "The second part is broken."

    resume_job(actor=team.owner, job=job)

    assert settled(job).result == {"parts": [{"to": 1}, {"to": 3}, {"to": 2}]}
    assert len(counted()) == 6


def test_no_worker_takes_up_a_killed_command(start):
    job = start(in_foreground=True)
    leases.claim(job.pk)
    expire(job)

    check_in()

    assert (settled(job).state, counted()) == ("failed", [])


def test_a_command_gets_the_jobs_error(start):
    interruptions["within", 0] = raising(OSError(28, "No space left on device"))

    with pytest.raises(SmellsortError, match="The disk is full"):
        run_in_foreground(start(in_foreground=True))


def test_a_job_says_when_no_worker_is_running(team, start):
    start()
    client = client_for(team.owner)

    assert "no worker is running" in client.get(team.url("job-list")).text
    check_in()
    assert "no worker is running" not in client.get(team.url("job-list")).text
