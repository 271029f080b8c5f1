import openai
import pytest

from smellsort.errors import InputError
from smellsort.ince import InCE, Options, Pool
from smellsort.llm import CallError, assistant, user
from tests.scripted_model import KEY, ScriptedModel, cut_off, outage

CODE = "```python\ndef total(xs):\n    return sum(xs)\n```"
NUMPY = "```python\nimport numpy as np\n\ndef total(xs):\n    return np.sum(xs)\n```"
QUIET = {
    None: CODE,
    "Extraction": {"statements": [], "withdrawals": []},
    "Audit": {"smell": "none", "question": "", "conflicts": [], "checklist": [], "may_change": []},
    "Review": {"breaches": []},
}
BOTH = "AuditWithExtraction"
QUIET[BOTH] = QUIET["Extraction"] | QUIET["Audit"]
BROKEN = {"breaches": [{"constraint": 1, "how": "It has a tab."}]}


def extraction(*statements, withdrawals=()):
    return {"statements": list(statements), "withdrawals": list(withdrawals)}


def statement(quote, **fields):
    usual = {"text": f"Rule: {quote}", "kind": "must", "lasting": True, "priority": "normal", "replaces": []}
    return {"quote": quote} | usual | fields


def audit(**fields):
    return QUIET["Audit"] | fields


class Stage:
    """Gives each step its next scripted answer, and after those one that finds nothing."""

    def __init__(self, server):
        self.server, self.next = server, {}
        server.script(lambda request: self.answer(request.schema))

    def answer(self, schema):
        if schema != BOTH:
            return (self.next.get(schema) or [QUIET[schema]]).pop(0)
        extracted = self.answer("Extraction")
        return extracted if isinstance(extracted, str) else extracted | self.answer("Audit")

    def cue(self, drafts=(), **answers):
        self.next = {None: list(drafts), **answers}

    def chat(self, history=(), **options):
        return InCE(self.server.client(), options=Options(**{"rules": False} | options), history=history)

    def sent(self, schema=None):
        return [request.messages[-1]["content"] for request in self.server.requests if request.schema == schema]


@pytest.fixture
def stage():
    with ScriptedModel() as server:
        yield Stage(server)


def test_it_goes_around_ones_own_client(stage):
    chat = InCE(openai.OpenAI(base_url=stage.server.url, api_key=KEY), "big", agent="small")
    assert chat.send("Sum a list for ann@corp.io").text == CODE
    assert [(each.model, each.schema) for each in stage.server.requests] == [
        ("small", BOTH),
        ("big", None),
        ("small", "Review"),
    ]
    assert chat.messages == [user("Sum a list for ann@corp.io"), assistant(CODE)]


def test_the_pool_takes_lasting_demands_that_the_user_made(stage):
    found = [statement("use spaces", priority="high"), statement("explain it", lasting=False), statement("be fast")]
    stage.cue(Extraction=[extraction(*found)])
    chat = stage.chat()
    chat.send("Sum a list, use spaces, and explain it.")
    stage.cue(Extraction=[extraction(statement("def total(xs)", kind="interface"), statement("return sum(xs)"))])
    pool = chat.send("Good. Now skip None.").pool
    assert [(each.kind, each.source_turn, each.priority) for each in pool.active] == [
        ("must", 1, "high"),
        ("interface", 1, "normal"),
    ]
    assert "1. [MUST] Rule: use spaces\n2. [INTERFACE] Rule: def total(xs)" in stage.sent()[1]


def test_a_history_is_read_turn_by_turn(stage):
    stage.cue(Extraction=[extraction(statement("use spaces")), extraction(statement("skip None"))])
    pool = stage.chat([user("Use spaces."), assistant("I will.")]).send("Skip None.").pool
    assert [each.source_turn for each in pool.active] == [1, 2]


def test_a_smell_in_the_request_is_acted_on(stage):
    stage.cue(Audit=[audit(smell="ambiguous", question="Which order?")] * 2)
    chat = stage.chat()
    first = chat.send("Sort it.")
    assert (first.text, first.is_question, stage.sent()) == ("Which order?", True, [])
    assert chat.send("I don't know.").text == CODE
    assert "say which you took:\nWhich order?" in stage.sent()[0]


def test_the_model_gets_a_checklist_and_a_scope(stage):
    stage.cue(Audit=[audit(checklist=["Skip None"], may_change=["total"])])
    stage.chat().send("Skip None.")
    assert "must:\n- Skip None" in stage.sent()[0]
    assert "as it does:\n- total" in stage.sent()[0]


def test_the_agents_answers_are_not_held_to_the_limit_of_a_reply_nor_refused_for_their_length(stage):
    stage.cue(Audit=[audit(checklist=["Skip None. " * 40] * 20)])
    response = InCE(stage.server.client(max_tokens=50)).send("Skip None.")
    assert (response.skipped, len(response.audit.checklist)) == ([], 20)
    assert [request.body.get("max_tokens") for request in stage.server.requests] == [None, 50, None]


def test_a_draft_that_breaks_the_pool_is_repaired(stage):
    stage.cue(["tabs", "spaces"], Extraction=[extraction(statement("use spaces"))], Review=[BROKEN])
    response = stage.chat().send("Use spaces.")
    assert (response.text, response.repairs, len(response.found), response.remaining) == ("spaces", 1, 1, [])
    assert "It has a tab." in stage.sent()[1]


def test_a_draft_that_the_rules_flag_is_repaired(stage):
    history = [user("Write a Python function that sums a list. Do not use numpy."), assistant(CODE)]
    mended = CODE.replace("sum(xs)", "sum(x for x in xs if x is not None)")
    stage.cue([NUMPY, mended])
    response = stage.chat(history, rules=True).send("Make it skip None.")
    assert response.text == mended
    assert ("must_not_violation", "rules") in [(each.code, each.found_by) for each in response.found]


def test_repairs_are_bounded_and_never_make_it_worse(stage):
    drafts = ["first", "second", cut_off("thi"), "fourth"]
    stage.cue(drafts, Extraction=[extraction(statement("use spaces"))], Review=[BROKEN, BROKEN, QUIET["Review"]])
    response = stage.chat().send("Use spaces.")
    assert (response.text, response.repairs, len(response.remaining), len(stage.sent())) == ("first", 2, 1, 3)


@pytest.mark.parametrize(
    "cue",
    [
        {"Extraction": [extraction(withdrawals=[{"quote": "tabs are fine", "constraint": 1}])]},
        {"Extraction": [extraction(statement("tabs are fine", replaces=[1], lasting=False))]},
        {"Audit": [audit(conflicts=[{"quote": "tabs are fine", "constraint": 1, "lifted": "for_good"}])]},
    ],
)
def test_what_the_user_takes_back_leaves_the_pool(stage, cue):
    stage.cue(Extraction=[extraction(statement("use spaces"))])
    chat = stage.chat()
    chat.send("Use spaces.")
    stage.cue(**cue)
    assert [(each.number, each.retired_turn) for each in chat.send("Tabs are fine.").pool.retired] == [(1, 2)]
    assert "1. [MUST] Rule: use spaces" not in stage.sent()[1]
    assert "do not bind this reply:\n- [MUST] Rule: use spaces" in stage.sent()[1]


def test_an_exception_lasts_one_turn_and_an_invented_withdrawal_none(stage):
    stage.cue(Extraction=[extraction(statement("use spaces"))])
    chat = stage.chat()
    chat.send("Use spaces.")
    stage.cue(
        Extraction=[extraction(statement("with tabs", replaces=[1], lasting=False))],
        Audit=[audit(conflicts=[{"quote": "with tabs", "constraint": 1, "lifted": "this_once"}])],
    )
    chat.send("Show it once with tabs.")
    stage.cue(Extraction=[extraction(withdrawals=[{"quote": "forget spaces", "constraint": 1}])])
    chat.send("Add a docstring.")
    assert ["1. [MUST] Rule: use spaces" in prompt for prompt in stage.sent()] == [True, False, True]


def test_an_old_important_constraint_outlasts_newer_ones():
    pool = Pool().add("must_not", "Use numpy", "high", turn=1, quote="")
    for turn in range(2, 50):
        pool = pool.add("must", f"Rule {turn}", "low" if turn > 3 else "normal", turn=turn, quote="")
    assert [each.source_turn for each in pool.foremost(4)] == [1, 2, 3, 49]
    assert len(pool.add("must", "use numpy", "low", turn=50, quote="").active) == 50
    assert len(pool.add("must_not", "use numpy", "low", turn=50, quote="").active) == 49


@pytest.mark.parametrize(
    ("off", "calls"),
    [
        ([], [BOTH]),
        (["clarify"], [BOTH, None, "Review", None, "Review"]),
        (["audit", "repair"], ["Extraction", None, "Review"]),
        (["audit", "review"], ["Extraction", None]),
        (["audit", "extract"], [None, "Review"]),
        (["extract"], ["Audit"]),
    ],
)
def test_each_part_can_be_switched_off(stage, off, calls):
    unclear = audit(smell="incomplete", question="Of what?")
    stage.cue(Extraction=[extraction(statement("use spaces"))], Audit=[unclear], Review=[BROKEN])
    InCE(stage.server.client(), options=Options.without(off)).send("Use spaces.")
    assert [request.schema for request in stage.server.requests] == calls


def test_an_unknown_part_is_refused():
    with pytest.raises(InputError, match="extract, audit"):
        Options.without(["pool"])


def test_an_agent_that_cannot_answer_is_skipped_but_an_outage_is_not_hidden(stage):
    stage.cue(Extraction=["no JSON"] * 3)
    chat = stage.chat()
    response = chat.send("Sum a list.")
    assert (response.text, [step.split(":")[0] for step in response.skipped]) == (CODE, ["extract and audit"])
    stage.server.script(outage())
    with pytest.raises(CallError):
        chat.send("Again.")
    assert len(chat.messages) == 2


def test_a_refined_constraint_is_not_listed_as_lifted(stage):
    stage.cue(Extraction=[extraction(statement("use spaces")), extraction(statement("four spaces", replaces=[1]))])
    stage.chat([user("Use spaces."), assistant("I will.")]).send("Make it four spaces.")
    assert "four spaces" in stage.sent()[0] and "use spaces" not in stage.sent()[0]


def test_constraints_of_another_task_bind_again_when_the_user_returns_to_it(stage):
    stage.cue(Extraction=[extraction(statement("return a list"))])
    chat = stage.chat()
    chat.send("Parse it, and return a list.")
    stage.cue(Audit=[audit(other_task=[1])], Review=[BROKEN])
    assert chat.send("Now write a Dockerfile.").repairs == 0
    chat.send("Back to the parser: skip blanks.")
    assert ["Rule: return a list" in prompt for prompt in stage.sent()] == [True, False, True]


@pytest.mark.parametrize(
    ("text", "head"),
    [
        ("Never use numpy.", "RULE"),
        ("The code must not print.", "RULE"),
        ("Use numpy.", "MUST NOT"),
        ("Import what is not in the standard library.", "MUST NOT"),
    ],
)
def test_a_ban_is_negated_once(text, head):
    assert str(Pool().add("must_not", text, "high", turn=1, quote="").active[0]) == f"1. [{head}] {text}"


def test_a_message_that_contradicts_itself_gets_a_question(stage):
    stage.cue(Audit=[audit(smell="contradictory", question="Recursive or not?")])
    assert stage.chat().send("Make it recursive, with no recursion.").text == "Recursive or not?"


def test_a_quote_survives_markdown_escapes_and_an_invented_one_is_reported(stage):
    stage.cue(Extraction=[extraction(statement("call it get_rows"), statement("be fast"))])
    response = stage.chat().send(r"Please call it get\_rows.")
    assert (len(response.pool.active), response.dropped) == (1, ["Rule: be fast"])


def test_a_draft_is_held_to_the_checklist_even_with_an_empty_pool(stage):
    unmet = {"breaches": [], "unmet": [{"item": 1, "how": "None is summed."}, {"item": 7, "how": "No such item."}]}
    stage.cue([CODE, "mended"], Audit=[audit(checklist=["Skip None"])], Review=[unmet])
    response = stage.chat().send("Skip None.")
    assert (response.text, [each.found_by for each in response.found]) == ("mended", ["checklist"])


def test_the_reviewer_sees_what_the_draft_changes_and_what_it_may_change(stage):
    def version(*lines):
        return "\n".join(["```python", "def mean(xs):", "    total = sum(xs)", *lines, "```"])

    guard, first, fixed = "    if not xs: raise Empty", "    return total // len(xs)", "    return total / len(xs)"
    history = [user("Mean?"), assistant(version(guard, first)), user("It rounds."), assistant(version(guard, fixed))]
    harms = [{"kind": "rollback", "how": "It rounds again."}, {"kind": "breakdown", "how": "The guard is gone."}]
    review = {"breaches": [], "regressions": harms}
    stage.cue([version("    log(xs)", first)], Audit=[audit(may_change=["logging"])], Review=[review])
    response = stage.chat(history).send("Add logging.")
    shown = stage.sent("Review")[0]
    assert f"turn 2:\n-{guard}\n-{fixed}\n+    log(xs)\n+{first}" in shown
    assert f"turn 2 did not have:\n{first.strip()}" in shown and "<may_change>\nlogging" in shown
    assert [each.code for each in response.found] == ["code_rollback", "partial_functionality_breakdown"]
