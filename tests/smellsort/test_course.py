import json

from smellsort.chat import Edit, Meaning, Step, Turn
from smellsort.course import Action, actions, course


def call(name, arguments, **facts):
    return Step("call", name, json.dumps(arguments), **facts)


def result(text, **facts):
    return Step("result", "", text, **facts)


def test_prose_and_actions_come_in_order_and_prose_keeps_its_offsets():
    reply = "I will look.\n\nNow the fix 🔧.\n\nDone."
    steps = (
        call("Read", {"file_path": "a.py"}, at=12),
        result("x = 1", at=12),
        call("Bash", {"command": "pytest"}, at=28),
    )
    parts = course(Turn(1, "Fix it.", reply, steps))
    assert [part.kind if isinstance(part, Action) else part.text for part in parts] == [
        *("I will look.", "read", "Now the fix 🔧.", "command", "Done."),
    ]
    assert all(reply.startswith(part.text, part.start) for part in parts[::2])


def test_results_find_their_calls_by_id_in_any_order():
    steps = (
        call("Bash", {"command": "make"}, call_id="a"),
        call("Bash", {"command": "ls"}, call_id="b"),
        result("a.py", call_id="b"),
        result("No rule", call_id="a", outcome="failed"),
    )
    assert [(action.index, action.text, action.outcome) for action in actions(Turn(1, "", "", steps))] == [
        (0, "make\n\nNo rule", "failed"),
        (1, "ls\n\na.py", "done"),
    ]


def test_steps_stored_with_only_a_name_and_text_get_what_their_calls_tell():
    stored = [
        call("Edit", {"file_path": "a.py", "old_string": "x = 1\ny = 2", "new_string": "x = 1\ny = 3"}).as_json(),
        call("Bash", {"command": "pytest"}).as_json(),
        result("The user doesn't want to proceed with this tool use.").as_json(),
        result("Exit code 1\n1 failed").as_json(),
    ]
    assert {key for step in stored for key in step} == {"kind", "name", "content"}
    edit, command, prose = course(Turn(1, "Go.", "Sorry.", tuple(map(Step.from_json, stored))))
    assert (edit.files, edit.outcome, edit.took_effect) == (("a.py",), "rejected", False)
    assert edit.text.startswith("@@ a.py\n x = 1\n-y = 2\n+y = 3\n\nThe user")
    assert (command.target, command.outcome, prose.text) == ("pytest", "failed", "Sorry.")


def test_a_patch_gives_an_edit_for_each_hunk_and_file():
    patch = (
        "*** Begin Patch\n*** Update File: a.py\n@@ def f():\n keep\n-old\n+new\n@@\n+more\n"
        "*** Add File: b.py\n+one\n*** Delete File: c.py\n*** End Patch"
    )
    in_shell = call("shell", {"command": ["apply_patch", patch]})
    for step in (Step("call", "apply_patch", patch), in_shell):
        assert actions(Turn(1, "", "", (step,)))[0].edits == (
            Edit("a.py", "keep\nold\n", "keep\nnew\n"),
            Edit("a.py", "", "more\n"),
            Edit("b.py", "", "one\n", "file"),
            Edit("c.py", None, "", "deleted"),
        )


def test_an_explicit_meaning_is_stored_and_wins():
    lines = [f"line {number}\n" for number in range(1, 31)]
    edit = Edit("a.py", "".join(lines), "".join([*lines[:14], "new\n", *lines[15:]]), "file")
    step = Step("call", "textEditGroup", "", at=0, meaning=Meaning("edit", edits=(edit,)))
    assert Step.from_json(json.loads(json.dumps(step.as_json()))) == step
    (diff,) = actions(Turn(1, "", "", (step,)))[0].diffs
    assert "".join(line.sign for line in diff) == "@@   -+   @"
    assert [line.new_number for line in diff if line.sign == "+"] == [15]


def test_nothing_is_dropped_when_a_step_cannot_be_understood():
    steps = (result("orphan"), Step("call", "Edit", "{broken"), Step("system", "hook", "Be brief."))
    assert [(action.kind, action.text) for action in actions(Turn(1, "", "", steps))] == [
        *(("other", "orphan"), ("other", "{broken"), ("other", "Be brief.")),
    ]
