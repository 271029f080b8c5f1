from smellsort.course import actions
from smellsort.rendering.steps import CourseWriter
from tests.agent_logs import REJECTION, ClaudeLog
from tests.smellsort.readers.files import only
from tests.smellsort.rendering.page import Page

HOSTILE = '<img src=x onerror="alert(1)">🔧'


def turn_of(log):
    return only(log.saved).turns[0]


def rows(page):
    return [(attrs["class"].split(), "open" in attrs) for tag, attrs in page.elements if tag == "details"]


def test_edits_and_trouble_are_open_and_runs_of_reads_fold_to_a_line():
    log = ClaudeLog().user("Go.").calls("Read", {"file_path": "a.py"}).calls("Grep", {"pattern": "x"})
    log.says("Found it.").edits("a.py", "a", "b").runs("ls").runs("make", "Exit code 2", is_error=True)
    html = CourseWriter({}).html(turn_of(log.runs("rm -r .", REJECTION)))
    assert rows(Page(html)) == [
        (["step-group"], False),
        (["step", "read", "done"], False),
        (["step", "search", "done"], False),
        (["step", "edit", "done"], True),
        (["step", "command", "done"], False),
        (["step", "command", "failed"], True),
        (["step", "command", "rejected"], True),
    ]
    assert html.index("1 read, 1 search") < html.index("Found it.") < html.index("step edit")


def test_a_step_is_shown_as_text_that_knows_its_offsets():
    log = ClaudeLog().user("Go.").edits(f"{HOSTILE}.py", f"keep\n{HOSTILE}\n", "keep\n\tnew = '🙂'\n", is_error=True)
    turn = turn_of(log.runs(f"echo {HOSTILE}", f"{HOSTILE}\nend").calls(HOSTILE, {HOSTILE: HOSTILE}))
    for action in actions(turn):
        page = Page(CourseWriter({}).step(action))
        assert page.runs and "img" not in page.tags
        assert all(action.text.startswith(run.text, run.start) for run in page.runs if run.end is None)


def test_a_quoted_step_is_open_with_its_quote_marked():
    turn = turn_of(ClaudeLog().user("Go.").calls("Read", {"file_path": "a"}, "one two").calls("Read", {"path": "b"}))
    page = Page(CourseWriter({0: [(7, 10)]}).html(turn))
    assert (page.marked, [is_open for _, is_open in rows(page)]) == ("two", [True, True, False])
