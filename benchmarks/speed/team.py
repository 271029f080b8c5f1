"""A team server, with a PostgreSQL and a Redis of its own: labelling, and what a second worker gains."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from benchmarks.speed.commands import PROJECT, report
from benchmarks.speed.pages import enrol_team, measure_labelling, seconds_of
from tests.deployment import ApiUser, Deployment
from tests.services import Postgres, Redis, postgres_programs

CONVERSATIONS = 16_000


def measure_team(deployment: Deployment, corpus: Path) -> None:
    log = deployment.folder / "team.jsonl"
    with corpus.open("rb") as lines:
        log.write_bytes(b"".join(islice(lines, CONVERSATIONS)))
    with _services() as services:
        for name, settings in (("SQLite", {}), ("PostgreSQL", services)):
            report(f"{name}, with the first {CONVERSATIONS:,} conversations", "")
            with tempfile.TemporaryDirectory() as folder, Deployment(folder, deployment.command, **settings) as site:
                site.run("import", log, *PROJECT)
                site.run("split", *PROJECT)
                site.python("from workspace.jobs.workers import run_unclaimed_jobs as run; run(); print(0)")
                measure_labelling(site, log)
                if settings:
                    _measure_workers(site)


def _measure_workers(site: Deployment) -> None:
    site.serve()
    owner = ApiUser(site, PROJECT[1], *enrol_team(site)["owner"])

    def run(path: str, body: dict[str, object], key: str) -> None:
        ended = owner.finished(owner.call("POST", path, body)[key])
        if ended["state"] != "done":
            raise RuntimeError(ended["error"])

    for workers in (1, 2):
        site.start("worker", "--concurrency", 1)
        time.sleep(5)  # For it to start.
        for name, *request in (("split", "split/", {"again": True}, "id"), ("rules", "detector-runs/", {}, "job")):
            report(f"{name}, with {workers} of the workers", f"{seconds_of(lambda given=request: run(*given)):8.2f} s")


@contextmanager
def _services() -> Iterator[dict[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        postgres, redis = Postgres(postgres_programs(), Path(folder), is_durable=True), Redis(folder)
        try:
            yield {"SMELLSORT_DATABASE_URL": postgres.new_database(), "SMELLSORT_BROKER_URL": redis.url}
        finally:
            redis.kill()
            postgres.control("stop")
