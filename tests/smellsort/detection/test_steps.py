"""What each detector makes of an agent's steps."""

from dataclasses import replace

from smellsort.detection import load_detector
from smellsort.detection.llm import LlmDetector
from smellsort.detection.protocol import detect_covered
from smellsort.evidence import quotable_text
from tests.agent_logs import REJECTION, ClaudeLog
from tests.scripted_model import ScriptedModel
from tests.smellsort.detection.chats import leads
from tests.smellsort.detection.test_llm import BOOK, all_clean, chat_of, claim
from tests.smellsort.readers.files import only

KEY = "sk-proj-" + "Zq7Lw2Xv9Rt4Yb6Nm1Kc8Hd3" * 2


def session_of(log):
    return only(log.saved).session()


def found_by_rules(log):
    session = session_of(log)
    findings = leads(load_detector("rules"), session)
    assert all(each.quote in quotable_text(session.turns[each.turn - 1], each.side, each.step) for each in findings)
    return [(each.turn, each.code, each.earlier_turn, each.step) for each in findings]


def test_the_rules_find_an_edit_that_undoes_a_fix_unless_it_was_rejected():
    broken, fixed = "share = total / count", "share = total / max(count, 1)"

    def log(*result):
        start = ClaudeLog().user("It fails with ZeroDivisionError.").edits("a.py", broken, fixed).says("Fixed.")
        return start.user("Add logging.").runs("ls").edits("a.py", fixed, f"{broken}\nlog.info(share)", *result)

    assert found_by_rules(log()) == [(2, "code_rollback", 1, 2)]
    assert found_by_rules(log(REJECTION)) == []


def test_the_rules_hold_only_an_edits_new_lines_against_a_ban():
    def log(old, new):
        return ClaudeLog().user("Never use print.").says("Understood.").user("Add a total.").edits("a.py", old, new)

    assert found_by_rules(log("x = 1", "x = 1\nprint(total)")) == [(2, "must_not_violation", 1, 0)]
    assert found_by_rules(log("print(x)", "print(x)\ntotal = sum(x)")) == []


def test_a_detector_that_reads_no_steps_leaves_such_turns_uncovered():
    session = session_of(ClaudeLog().user("Hi.").says("Hello.").user("Go.").runs("ls").says("Done."))
    detector = load_detector("rules")
    assert set(detect_covered(detector, session).judged) == {1, 2}
    detector.profile = replace(detector.profile, reads_steps=False)
    detection = detect_covered(detector, session)
    assert (set(detection.judged), detection.unread) == ({1}, {2})


def test_the_judge_sees_edits_and_commands_and_may_quote_them():
    log = (
        ClaudeLog()
        .user("Go.")
        .calls("Read", {"file_path": "a.py"}, "READ " * 999)
        .runs(f"export KEY={KEY}", "x" * 9999)
    )
    session = replace(session_of(log.edits("a.py", "assert ok", "pass").says("Done.")), system="Keep the tests.")
    claims = [claim("echo", "-assert ok") | {"step": 4, "earlier_step": 2}, claim("echo", "pass") | {"earlier_step": 9}]
    with ScriptedModel({"turns": [{"turn": 1, "findings": claims}]}) as server:
        detection = LlmDetector(server.client(), BOOK).detect(session)
    sent = chat_of(server.requests[0])
    read, command, edit, prose = sent["judge"][0]["course"]
    assert (sent["instructions"], read["read"], prose) == ("Keep the tests.", "a.py", {"says": "Done."})
    assert (edit["edit"], len(command["command"]) < 900, KEY in str(sent)) == (
        "@@ a.py\n-assert ok\n+pass",
        True,
        False,
    )
    (finding,) = detection.findings
    assert (finding.side, finding.step, finding.earlier_step, detection.dropped) == ("step", 4, 2, 1)


def test_every_edit_of_a_turn_too_long_for_one_call_reaches_the_judge():
    log = ClaudeLog().user("Go.")
    for number in range(60):
        log.edits(f"file{number}.py", "a" * 100, "b" * 100)
    with ScriptedModel(all_clean) as server:
        detection = LlmDetector(server.client(), BOOK, window=4000).detect(session_of(log))
    steps = [entry["step"] for request in server.requests for entry in chat_of(request)["judge"][0]["course"]]
    assert (len(server.requests) > 1, steps, set(detection.judged)) == (True, list(range(0, 120, 2)), {1})
