import json

import pytest

from detectors.models import Evaluation
from ingest.models import Split
from tests.commands import smellsort
from tests.detectors.builders_judges import eager, judge
from tests.detectors.builders_studies import REPEATED, add_sessions, exchanges, study
from tests.scripted_model import Request, Response, ScriptedModel, completion, overflow


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def run_batch(requests, answer, name="results"):
    """As a provider would, in another order."""
    results = []
    for line in reversed(lines(requests)):
        assert (line["method"], line["url"]) == ("POST", "/v1/chat/completions")
        given = answer(Request(line["body"], {}, 0))
        response = given if isinstance(given, Response) else completion(given)
        reply = {"status_code": response.status, "body": response.body}
        results.append(json.dumps({"custom_id": line["custom_id"], "response": reply, "error": None}))
    (path := requests.with_name(f"{name}.jsonl")).write_text("\n".join(results))
    return path


@pytest.fixture
def out(tmp_path):
    return tmp_path / "requests.jsonl"


@pytest.fixture
def detect(tmp_path):
    def chat(number):
        texts = (text for exchange in exchanges(number) for text in exchange)
        messages = [
            {"role": role, "content": text} for role, text in zip(["user", "assistant"] * 2, texts, strict=True)
        ]
        return json.dumps({"id": f"chat-{number}", "messages": messages})

    (chats := tmp_path / "chats.jsonl").write_text("\n".join(map(chat, range(4))))
    return lambda *arguments: smellsort("detect", chats, "--model", "m", *arguments)


def found(outcome):
    return [json.loads(line)["conversation_id"] for line in outcome.stdout.splitlines()]


def test_detect_needs_no_server_and_a_second_call_needs_a_second_batch(detect, out):
    assert (detect("--check", "--batch-out", out).status, len(lines(out))) == (0, 4)
    first = ["--batch-in", run_batch(out, judge(eager))]
    assert found(detect(*first)) == ["chat-0", "chat-1", "chat-2"]

    assert detect("--check", *first).status == 3
    assert "Wrote 3 requests" in detect("--check", *first, "--batch-out", out).stderr
    second = ["--batch-in", run_batch(out, judge(eager), "checks")]
    done = detect("--check", *first, *second, "--batch-out", out)
    assert (done.status, found(done), out.read_text()) == (0, ["chat-0", "chat-1"], "")
    assert found(detect("--check", "--doubts", *first, *second)) == ["chat-0", "chat-1", "chat-2"]


def test_failed_results_are_asked_again_or_reworded(detect, out):
    detect("--batch-out", out)
    asked = [line["custom_id"] for line in lines(out)]
    results = [
        {"response": None, "error": {"code": "batch_expired", "message": "Not run in time."}},
        {"response": {"status_code": 400, "body": None}, "error": {"error": {"message": "temperature is not allowed"}}},
        {"response": {"status_code": 200, "body": completion("No JSON.").body}, "error": None},
        {"response": {"status_code": 400, "body": overflow().body}, "error": None},
    ]
    path = out.with_name("results.jsonl")
    path.write_text("\n".join(json.dumps({"custom_id": id} | each) for id, each in zip(asked, results, strict=True)))
    assert "Not run in time." in detect("--batch-in", path).stderr

    assert "too long" in detect("--batch-in", path, "--batch-out", out).stderr
    expired, reworded, corrected = lines(out)
    assert expired["custom_id"] == asked[0] and "temperature" not in reworded["body"]
    assert "cannot be used" in corrected["body"]["messages"][-1]["content"]


def test_mistakes_with_the_files_are_named_and_overwrite_nothing(detect, out):
    detect("--batch-out", out)
    results, requests = run_batch(out, judge(eager)), out.read_text()
    assert "Give the batch's results, not its requests" in detect("--batch-in", out).stderr
    assert "would overwrite" in detect("--batch-in", results, "--batch-out", results).stderr
    assert detect("--batch-out", out, "--max-calls", 1).status == 2
    assert detect("--batch-out", out, "--codebook", "missing.csv").status == 1
    assert out.read_text() == requests
    other = detect("--batch-in", results, "--live")
    assert other.status == 3 and "for other chats, rules or models: 4" in other.stderr


def test_evaluate_sends_nothing_and_asks_only_for_what_has_no_stored_reply(team, out, monkeypatch):
    study(team)

    def evaluate(*arguments):
        return smellsort("evaluate", "--project", "study", "--model", "m", "--no-examples", "--json", *arguments).json

    with ScriptedModel(judge(eager)) as server:
        server.make_default(monkeypatch)
        paid = evaluate("--split", "validation")["all"]["sessions"]
        assert evaluate("--split", "all", "--batch-out", out) == {"requests": 24 - paid}
        assert Evaluation.objects.count() == 1
        scored = evaluate("--split", "all", "--batch-in", run_batch(out, judge(eager)))
        assert (scored["all"]["codes"][REPEATED]["hits"], scored["test_use"]) == (12, 1)
        assert evaluate("--split", "all")["all"] == scored["all"]
        assert len(server.requests) == paid


def test_split(team, out):
    add_sessions(team.project, 3)

    def split(*arguments):
        return smellsort("split", "--project", "study", "--method", "llm", "--json", *arguments)

    waiting = split("--batch-out", out)
    assert (waiting.status, waiting.json["requests"], waiting.json["split"]) == (0, 3, 0)
    results = run_batch(out, lambda request: {"sessions": [[1], [2]], "not_coding": []})
    assert split("--batch-in", results).json["sessions"] == 6
    assert set(Split.objects.values_list("method", flat=True)) == {"llm"}
    assert split("--batch-in", results).json["split"] == 0
