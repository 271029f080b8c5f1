"""Several processes on one machine give what one gives."""

import os
import signal
from pathlib import Path

import pytest
import requests

from tests.deployment import wait_for
from tests.smellsort_site.study import coding_log

# Enough for three parts of a split, and two shares of an export.
CHATS = 6000
LABELLED = 2000


def test_a_split_and_an_export_on_two_processes_equal_those_on_one(laptop):
    (laptop.folder / "log.jsonl").write_text(coding_log("chat", CHATS))
    rows = (f"chat-{n},2,{rater},{'__none__' if n % 3 else 'code_rollback'}" for n in range(LABELLED) for rater in "ab")
    (laptop.folder / "labels.csv").write_text("\n".join(["conversation_id,turn,annotator,label", *rows]))
    found = []
    for processes in ("1", "2"):
        laptop.environment["SMELLSORT_PROCESSES"] = processes
        project = ("--project", f"on-{processes}")
        laptop.run("import", "log.jsonl", *project)
        laptop.run("split", *project)
        laptop.run("labels", "labels.csv", "--round", "main", *project)
        laptop.run("export", "--round", "main", "--out", processes, "--date", "2026-01-01", *project)
        tables = [
            file for part in ("data", "tables", "fine-tuning") for file in (laptop.folder / processes / part).iterdir()
        ]
        sessions = sorted(line["id"] for line in laptop.run("dump", "sessions", *project).lines)
        found.append((sessions, {(file.parent.name, file.name): file.read_bytes() for file in tables}))

    assert found[0] == found[1]
    assert len(found[1][0]) == CHATS
    assert found[1][1]["tables", "ratings.jsonl"].count(b"\n") == 2 * LABELLED
    assert laptop.count("workspace_job WHERE kind = 'ingest.index' AND state = 'done'") == 1


def test_a_further_web_process_answers_is_started_again_and_ends_with_the_server(laptop):
    laptop.environment["SMELLSORT_PROCESSES"] = "2"
    server = laptop.serve()
    (first,) = wait_for(lambda: server.children("serve_on"), "the web process")
    os.kill(first, signal.SIGKILL)
    (second,) = wait_for(lambda: set(server.children("serve_on")) - {first}, "another web process")

    server.popen.send_signal(signal.SIGSTOP)
    assert requests.get(f"{laptop.url}/healthz", timeout=60).ok
    assert requests.get(laptop.url, headers={"Host": "rebound.example"}, timeout=60).status_code == 400
    server.popen.kill()

    status = Path(f"/proc/{second}/cmdline")
    wait_for(lambda: not status.exists() or not status.read_bytes(), "its end")


@pytest.mark.parametrize("given", ["0", "two"])
def test_a_wrong_number_of_processes_is_named(laptop, given):
    laptop.environment["SMELLSORT_PROCESSES"] = given
    assert "SMELLSORT_PROCESSES must be" in laptop.run("serve", "--no-browser", status=1).stderr
