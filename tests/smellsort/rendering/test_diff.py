import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smellsort import InputError, Turn
from smellsort.rendering import changes, most_similar, render_diff, snippets
from smellsort.rendering.diff import count_changes
from tests.smellsort.rendering.page import Page

LOAD = "def load(path):\n    with open(path) as file:\n        rows = parse(file)\n    return rows\n"
SORTED = LOAD.replace("return rows", "return sorted(rows)")
code = st.lists(st.sampled_from(["a = 1\n", "a = 2\r\n", "<b>🙂\n", "\n", "f(a)\n"]), max_size=25).map("".join)


def fenced(*blocks):
    return "".join(f"Here:\n```python\n{block}```\n" for block in blocks)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(code, code)
def test_a_diff_shows_all_the_new_code_at_its_offsets_and_counts_what_it_shows(old, new):
    message = "🙂 intro\n" + new

    page = Page(render_diff(old, new, start=8))

    assert page.text == new
    assert all(message.startswith(run.text, run.start) for run in page.runs)
    assert count_changes(old, new) == (page.tags.count("ins"), page.tags.count("del"))


def test_changed_words_stand_out_and_unchanged_stretches_fold():
    padding = "".join(f"step_{number}()\n" for number in range(20))

    html = render_diff(padding + LOAD, padding + SORTED)

    assert 'return <span class="word">sorted(</span>rows<span class="word">)</span>' in html
    assert "17 unchanged lines" in html


def test_line_ends_and_the_indent_of_a_list_are_no_change():
    assert count_changes(LOAD, "".join(f"   {line}\r\n" for line in LOAD.splitlines())) == (0, 0)


def test_blocks_too_long_to_compare_are_refused():
    with pytest.raises(InputError, match="6,000 lines"):
        render_diff("a\n", "b\n" * 7_000)


def test_a_block_is_paired_with_its_most_similar_earlier_version_even_a_pasted_one():
    turns = [
        Turn(1, f"Sort this:\n{LOAD}", fenced(SORTED, "pip install rows\n")),
        Turn(2, "And a server?", fenced("app = Flask(__name__)\napp.run()\n")),
        Turn(4, "Again", fenced(LOAD)),
    ]

    found = [(c.snippet.turn, c.earlier.turn, c.earlier.side, c.added, c.removed) for c in changes(turns)]

    assert found == [(1, 1, "prompt", 1, 1), (4, 1, "prompt", 0, 0)]


def test_of_equal_versions_the_latest_is_chosen():
    *earlier, last = snippets(Turn(number, "", fenced(LOAD)) for number in (1, 2, 3))

    assert most_similar(last, earlier).turn == 2
    assert most_similar(last, []) is None
