"""Things break in mid-import while people work. No acknowledged label or move is lost, and nothing is doubled."""

import os
import signal
from contextlib import contextmanager, suppress

import pytest

from tests.deployment import Deployment, wait_for
from tests.smellsort_site.study import Study, coding_log

pytestmark = pytest.mark.slow

LARGE = 20_000


@contextmanager
def in_mid_import(study, prefix):
    """The block runs when some of a large import is stored and some is not."""
    job = study.start_import(prefix, LARGE)
    stored = wait_for(lambda: study.stored(prefix), "the first batch")
    assert stored < LARGE
    yield
    wait_for(lambda: study.owner.request("GET", "").ok, "the server")
    study.assert_imported_once(job, prefix, LARGE)


def test_killing_the_job_process_and_then_the_server(laptop):
    server = laptop.serve()
    study = Study(laptop)

    with study.at_work():
        with in_mid_import(study, "first"):
            os.kill(server.children("jobs.process.work")[0], signal.SIGKILL)
        with in_mid_import(study, "second"):
            server.kill()
            assert study.stored("second") < LARGE
            laptop.serve()

    study.assert_nothing_is_lost()


def test_a_killed_command_can_be_run_again_at_once(laptop):
    laptop.enrol("study", "owner")
    (laptop.folder / "log.jsonl").write_text(coding_log("chat", LARGE))
    command = laptop.start("import", "log.jsonl", "--project", "study")
    wait_for(lambda: laptop.count("ingest_conversation"), "the first batch")
    command.kill()
    stored = laptop.count("ingest_conversation")

    report = laptop.run("import", "log.jsonl", "--project", "study", "--json").json

    assert stored < LARGE
    assert (report["imported"], report["duplicates"]) == (LARGE - stored, stored)
    assert laptop.count("ingest_turn") == 2 * LARGE


def test_killing_a_celery_worker_and_then_the_database(team_server, own_postgres):
    team_server.serve()
    worker = team_server.start("worker")
    study = Study(team_server)

    with study.at_work():
        with in_mid_import(study, "first"):
            worker.kill()
            assert study.stored("first") < LARGE
            team_server.start("worker")
        with in_mid_import(study, "second"):
            own_postgres.control("restart")

    study.assert_nothing_is_lost()


def test_jobs_outlive_a_redis_that_loses_its_queue_or_is_down(team_server, own_redis):
    team_server.serve()
    worker = team_server.start("worker")
    study = Study(team_server, sessions=10)
    worker.kill()
    queued = study.start_import("queued", 50)
    assert own_redis.client.llen("smellsort")

    own_redis.kill()
    unannounced = study.start_import("unannounced", 50)
    own_redis.start()
    assert not own_redis.client.llen("smellsort")
    team_server.start("worker")

    assert [study.finish(job)["imported"] for job in (queued, unannounced)] == [50, 50]


def test_a_full_disk_is_named_and_the_job_resumes_once_there_is_room(tmp_path, small_disk):
    with Deployment(tmp_path, SMELLSORT_HOME=str(small_disk), SMELLSORT_JOB_LEASE_SECONDS="3") as deployment:
        deployment.serve()
        study = Study(deployment)
        with study.at_work():
            job = study.start_import("large", LARGE)
            wait_for(lambda: study.stored("large"), "the first batch")
            with suppress(OSError), (small_disk / "ballast").open("wb", buffering=0) as ballast:
                for _ in range(100_000):
                    ballast.write(bytes(4096))
            wait_for(lambda: any("The disk is full" in failure for failure in study.failures), "a refused save")
            assert study.stored("large") < LARGE
            (small_disk / "ballast").unlink()
            if study.owner.finished(job["id"])["state"] == "failed":
                study.owner.call("POST", f"jobs/{job['id']}/resume/")
            study.assert_imported_once(job, "large", LARGE)

        study.assert_nothing_is_lost()


@pytest.mark.parametrize("kind", ["laptop", "team_server"])
def test_fifty_annotators_label_during_an_import(request, kind):
    deployment = request.getfixturevalue(kind)
    deployment.serve()
    if kind == "team_server":
        deployment.start("worker")
    study = Study(deployment, annotators=50, sessions=75)
    job = study.start_import("large", LARGE)

    with study.at_work():
        assert study.stored("large") < LARGE
        wait_for(lambda: len(study.labelled) >= 150 or study.failures, "two ratings of every session")

    assert study.failures == []
    assert len(study.labelled) == deployment.count("annotator_assignment") == 150
    study.assert_imported_once(job, "large", LARGE)
    study.assert_nothing_is_lost()
