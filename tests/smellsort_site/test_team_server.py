"""Search, a model job's states and withdrawal, on PostgreSQL with one Celery slot."""

import threading

from tests.deployment import wait_for
from tests.scripted_model import ScriptedModel, outage
from tests.smellsort.detection.test_llm import all_clean
from tests.smellsort_site.study import coding_log


def test_a_hanging_judge_holds_up_nothing_and_its_source_can_then_be_withdrawn(team_server):
    answer = threading.Event()
    with ScriptedModel(lambda request: answer.wait() and "Late.") as server:
        team_server.environment |= server.environ
        team_server.serve()
        team_server.start("worker", "--concurrency", 1)
        (owner,) = team_server.enrol("study", "owner")

        def ended(path, body=None):
            return owner.finished(owner.call("POST", path, body or {})["id"])

        def matches():
            found = owner.request("GET", "conversations/?query=TypeError")
            return found.ok and [len(found.json()["results"])]

        source = owner.call("POST", "sources/", files={"files": ("a.jsonl", coding_log("a", 2))})["id"]
        assert ended(f"sources/{source}/import/")["state"] == ended("split/")["state"] == "done"
        assert wait_for(matches, "the index") == [2]

        job = owner.call("POST", "detector-runs/", {"detector": "llm", "model": "judge"})["job"]
        wait_for(lambda: "Waiting for endpoint" in owner.call("GET", f"jobs/{job}/")["message"], "the reason")
        assert ended("split/")["state"] == "done"
        assert ended(f"jobs/{job}/cancel/")["state"] == "cancelled"
        server.script(outage())
        answer.set()
        assert "4 of 4 turns went unscored" in ended(f"jobs/{job}/resume/")["error"]
        server.script(all_clean)
        assert ended(f"jobs/{job}/resume/")["result"]["failed"] == 0

        assert ended(f"sources/{source}/withdrawal/")["state"] == "done"
        assert wait_for(matches, "the index") == [0]
        assert team_server.count("workspace_storedreply WHERE request::text LIKE '%TypeError%'") == 0
