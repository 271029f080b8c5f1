from contextlib import contextmanager

import psycopg

from tests.deployment import Deployment, wait_for
from tests.smellsort_site.study import coding_log

# Just enough of each for a second part.
FILES, CHATS_A_FILE = 501, 4


@contextmanager
def both_workers_meet_at(deployment, table):
    """Holds back writes to the table until two parts are running, which takes two workers of one slot each."""
    with psycopg.connect(deployment.environment["SMELLSORT_DATABASE_URL"]) as gate:
        gate.execute(f"LOCK TABLE {table} IN SHARE MODE")
        yield
        running = "workspace_job WHERE parent_id IS NOT NULL AND state = 'running'"
        wait_for(lambda: deployment.count(running) == 2, "two parts at once")


def test_import_splitting_and_detection_are_shared_by_workers_with_homes_of_their_own(team_server, tmp_path):
    team_server.serve()
    (owner,) = team_server.enrol("study", "owner")
    uploads = [("files", (f"{n}.jsonl", coding_log(f"file{n}", CHATS_A_FILE))) for n in range(FILES)]
    source = owner.call("POST", "sources/", files=uploads)
    services = {name: team_server.environment[name] for name in ("SMELLSORT_DATABASE_URL", "SMELLSORT_BROKER_URL")}

    def shared(table, path, job_key="id"):
        with both_workers_meet_at(team_server, table):
            job = owner.call("POST", path, {})[job_key]
        ended = owner.finished(job)
        assert ended["state"] == "done", ended["error"]
        return ended["result"]

    with Deployment(tmp_path / "one", **services) as one, Deployment(tmp_path / "two", **services) as two:
        for machine in (one, two):
            machine.home.mkdir()
            (machine.home / "files").symlink_to(team_server.home / "files")
            machine.start("worker", "--concurrency", 1)

        imported = shared("ingest_conversation", f"sources/{source['id']}/import/")
        split = shared("ingest_split", "split/")
        detected = shared("detectors_judgedsession", "detector-runs/", job_key="job")

    assert imported["imported"] == split["split"] == detected["sessions"] == FILES * CHATS_A_FILE
