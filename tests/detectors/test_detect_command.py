import json

import pytest

from tests.commands import smellsort
from tests.detectors.builders_studies import REPEATED, exchanges
from tests.needs import shared_data
from tests.scripted_model import ScriptedModel, refusal


@pytest.fixture
def logs(tmp_path):
    def record(number):
        turns = exchanges(number)
        messages = [
            {"role": r, "content": text} for turn in turns for r, text in zip(("user", "assistant"), turn, strict=True)
        ]
        return json.dumps({"id": f"chat-{number}", "messages": messages})

    path = tmp_path / "logs.jsonl"
    path.write_text(f"{record(0)}\n{record(2)}\n")
    return path


def test_it_prints_findings_only_and_names_what_it_does_not_cover(logs):
    outcome = smellsort("detect", logs)
    (finding,) = outcome.lines
    assert outcome.status == 0
    assert list(finding) == ["conversation_id", "turn", "smell", "earlier_turn", "quote", "reason", "score"]
    assert list(finding.values())[:5] == ["chat-0", 2, REPEATED, 1, "rows = load(0)"]
    assert "Not covered: ambiguous_instruction" in outcome.stderr and "which sees later turns" in outcome.stderr
    assert "does not see later turns" in smellsort("detect", logs, "--live", "--split").stderr


def test_a_broken_record_is_named_and_costs_only_itself(logs):
    logs.write_text(logs.read_text() + "{broken\n")
    outcome = smellsort("detect", logs)
    assert (outcome.status, len(outcome.lines)) == (3, 1) and "line 3" in outcome.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--detector", "magic"], "no detector named"),
        (["--detector", "learned"], "needs a saved model"),
        (["--trained", "absent.json"], "cannot be read"),
        (["--detector", "llm"], "OPENAI_BASE_URL"),
    ],
)
def test_a_detector_that_cannot_run_says_why(logs, arguments, message):
    outcome = smellsort("detect", logs, *arguments)
    assert (outcome.status, outcome.stdout) == (1, "") and message in outcome.stderr


def test_turns_that_a_judge_left_unscored_are_named(logs, monkeypatch):
    with ScriptedModel(refusal()) as server:
        server.make_default(monkeypatch)
        outcome = smellsort("detect", logs, "--model", "judge")
    assert (outcome.status, outcome.stdout) == (3, "") and "Unscored: turn 2 of chat-0" in outcome.stderr


def test_on_real_chats_every_quote_is_in_its_turn():
    path = shared_data("chats/wildchat.jsonl")
    records = map(json.loads, path.read_text("utf-8").split("\n")[:-1])
    chats = {record["conversation_hash"]: record["conversation"] for record in records}
    findings = smellsort("detect", path).lines
    assert len(findings) > 10
    for finding in findings:
        turn = chats[finding["conversation_id"]][2 * finding["turn"] - 2 :][:2]
        assert finding["quote"] and any(finding["quote"] in message["content"] for message in turn)
