from hypothesis import given, settings
from hypothesis import strategies as st

from smellsort.chat import Edit
from smellsort.file_history import file_histories, net_change
from tests.agent_logs import ClaudeLog
from tests.smellsort.readers.files import only


def histories(log):
    return file_histories(only(log.saved).turns)


def test_failed_and_undone_edits_come_to_nothing():
    log = ClaudeLog().user("1").edits("/p/a.py", "x = 1", "x = 2").user("2").edits("a.py", "x = 2", "x = 3")
    log.user("3").edits("/p/a.py", "x = 3", "x = 4", is_error=True).user("4").edits("/p/a.py", "x = 3", "x = 1")
    ((file, history),) = histories(log).items()
    assert (file, [each.turn for each in history]) == ("/p/a.py", [1, 2, 3, 4])
    assert [(edit.before, edit.after) for edit in net_change(history, 1, 3)] == [("x = 1", "x = 3")]
    assert net_change(history, 1, 4) == net_change(history, 3, 3) == []


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.integers(0, 4), min_size=2, max_size=6), st.data())
def test_once_a_file_was_written_whole_its_change_between_any_turns_is_exact(rows, data):
    lines = [f"line {row} at first\n" for row in range(5)]
    versions = ["".join(lines)]
    log = ClaudeLog().user("Write.").calls("Write", {"file_path": "a.py", "content": versions[0]})
    for number, row in enumerate(rows):
        log.user("Edit.").edits("a.py", lines[row], new := f"line {row} after {number}\n")
        lines[row] = new
        versions.append("".join(lines))
    first = data.draw(st.integers(2, len(versions)))
    last = data.draw(st.integers(first, len(versions)))
    change = net_change(histories(log)["a.py"], first, last)
    assert change == [Edit("a.py", versions[first - 2], versions[last - 1], "file")]
