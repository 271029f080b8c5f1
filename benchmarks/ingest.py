"""Import, dump, the search index and the lists, on a corpus in WildChat's shape, beside bare sqlite3.

    python -m benchmarks.ingest CORPUS.jsonl [--search WORD ...]

Commands run as processes of their own, start-up included. Pages go through Django's test client, with no network.
"""

import argparse
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

import orjson

MANAGE = Path(__file__).resolve().parent.parent / "manage.py"


@contextmanager
def timed(name: str) -> Iterator[None]:
    start, cpu = time.perf_counter(), sum(os.times()[:4])
    yield
    print(f"{name:<44}{time.perf_counter() - start:7.1f} s {sum(os.times()[:4]) - cpu:7.1f} s of CPU", flush=True)


def bare_sqlite(corpus: Path, database: Path) -> None:
    """Parsing and storing, and nothing else: no hashes, no rules for duplicates, no checkpoints."""
    with closing(sqlite3.connect(database)) as db, corpus.open("rb") as lines:
        db.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
            "CREATE TABLE chats (id INTEGER PRIMARY KEY, key UNIQUE);"
            "CREATE TABLE messages (chat, number, role, content, UNIQUE (chat, number))"
        )
        records = enumerate(map(orjson.loads, lines))
        while batch := list(islice(records, 1000)):
            said = [(pk, n, m["role"], m["content"]) for pk, row in batch for n, m in enumerate(row["conversation"])]
            db.executemany("INSERT INTO chats VALUES (?, ?)", [(pk, row["conversation_hash"]) for pk, row in batch])
            db.executemany("INSERT INTO messages VALUES (?, ?, ?, ?)", said)
            db.commit()


def command(*arguments: object) -> None:
    subprocess.run([sys.executable, MANAGE, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)


def time_pages(searches: list[str]) -> None:
    from django.test import Client

    from workspace.models import Project, Role, User
    from workspace.projects.actions import add_member

    user, _ = User.objects.get_or_create(username="benchmark")
    project = add_member(project=Project.objects.get(), user=user, role=Role.OWNER).project
    client = Client(headers={"host": "localhost"})
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    model = project.conversations.values_list("model", flat=True)[0]
    filters = ["", f"model={model}&min_turns=3", "programming_language=Python", *(f"query={q}" for q in searches)]
    for path in ["sources/", *(f"conversations/?{query}" for query in filters)]:
        times = []
        for _ in range(9):
            start = time.perf_counter()
            if (status := client.get(f"/projects/{project.slug}/{path}").status_code) != 200:
                sys.exit(f"{path} answered {status}.")
            times.append((time.perf_counter() - start) * 1000)
        print(f"{path:<60}{statistics.median(times):6.0f} ms median {times[0]:6.0f} ms first", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--search", nargs="*", default=["the", "read_csv", '"of the"', "函数"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ.update(SMELLSORT_HOME=home, SMELLSORT_DATABASE_URL="", SMELLSORT_BROKER_URL="")
        os.environ["DJANGO_SETTINGS_MODULE"] = "smellsort_site.settings"
        import django

        django.setup()
        from workspace.home import prepare_home
        from workspace.jobs.workers import run_unclaimed_jobs

        prepare_home()
        with timed("bare sqlite3"):
            bare_sqlite(options.corpus, Path(home) / "bare.sqlite3")
        with timed("import"):
            command("import", options.corpus, "--project", "benchmark")
        with timed("dump conversations"):
            command("dump", "conversations", "--project", "benchmark")
        with timed("search index"):
            run_unclaimed_jobs()
        time_pages(options.search)


if __name__ == "__main__":
    main()
