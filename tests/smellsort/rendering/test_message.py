import json
import re
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smellsort.rendering import render_message, render_verbatim
from tests.needs import shared_data
from tests.smellsort.rendering.page import Page

PIECES = [
    *"*_`~|>#-\\[]()<&!=:1ax \t\n\r\0", "\n", "\n", " ", "**", "~~", "``", "```", "```py\n", "\n```\n", "\r\n", "\n\n",
    "> ", "- ", "1. ", "    ", "  \n", "## ", "\n---\n", "|a|b|\n|-|:-:|\n", "\\|", "&amp;", "&#x1F600;", "&lt;",
    "](http://e.test/a)", "🙂", "👩‍💻", "é", "שלום", "\u00a0", "\u2028", "\x0c", "<b>", "x = 1;\n", "def f():\n", "'s'",
]  # fmt: skip
WORD = object()
TAGS = {
    "p", "span", "a", "em", "strong", "s", "code", "br", "hr", "ul", "ol", "li", "blockquote", "div", "table", "thead",
    "tbody", "tr", "th", "td", "figure", "figcaption", "details", "summary", "mark",
}  # fmt: skip
ATTRIBUTES = {"class", "dir", "href", "title", "rel", "target", "value", "open"}


@st.composite
def messages(draw):
    """Tangled Markdown with numbered words in it, each of which is in the text once."""
    pieces = draw(st.lists(st.one_of(st.sampled_from(PIECES), st.sampled_from([*PIECES, *[WORD] * 60])), max_size=40))
    return "".join(f"W{index}w" if piece is WORD else piece for index, piece in enumerate(pieces))


def check_offsets(text, page):
    text, position = text.replace("\0", "\ufffd"), 0
    for run in page.runs:
        assert run.start >= position
        position = run.end or run.start + len(run.text)
        stored = text[run.start : position]
        assert run.text in ((unescape(stored), stored[1:]) if run.end else (stored,))
    assert not page.unplaced.strip()


@settings(derandomize=True, max_examples=400, deadline=None)
@given(messages(), st.sampled_from(["prompt", "reply"]))
def test_all_displayed_text_is_at_its_offset_and_no_word_is_hidden(text, side):
    page = Page(render_message(text, side))

    check_offsets(text, page)
    assert set(page.tags) <= TAGS
    assert all(name in ATTRIBUTES or name.startswith("data-") for _, attrs in page.elements for name in attrs)
    addresses = " ".join(attrs.get("title") or "" for _, attrs in page.elements)
    for word in re.finditer(r"W\d+w", text):
        assert word[0] in addresses or page.offset_of(word[0]) == word.start()


def test_real_chats_keep_their_offsets():
    with shared_data("chats/wildchat.jsonl").open(encoding="utf-8") as lines:
        chats = [json.loads(line)["conversation"] for line in lines][::25]
    for message in (message for chat in chats for message in chat):
        side = "prompt" if message["role"] == "user" else "reply"
        check_offsets(message["content"], Page(render_message(message["content"], side)))


@pytest.mark.parametrize(
    ("text", "tag"),
    [
        ("🙂 **bold 👩‍💻**\r\nthen *here*", "em"),
        ("a &amp; b &#x1F600; \\* here", "p"),
        ("| a | b |\r\n|--|--:|\r\n| `x \\| y` | here |", "td"),
        ("| a |\n|--|\n| x | here |", "td"),
        ("> 1. 🙂\r\n>    ```py\r\n>    x = 'é'\r\n>    here()\r\n>    ```", "figure"),
        ("[a](http://e.test/h 'x') ## here", "a"),
        ("# 🙂 here #", "p"),
    ],
)
def test_markdown_is_formatted_and_keeps_its_place(text, tag):
    page = Page(render_message(text, "reply"))

    assert tag in page.tags
    assert ("div", {"class": "literal"}) not in page.elements
    assert page.offset_of("here") == text.index("here")


@pytest.mark.parametrize(("text", "offset"), [("1. 1", 3), ("[](http://x.test) x", 17), ("## #a", 3), ("- \\-", 2)])
def test_text_that_repeats_its_own_markup_is_not_taken_for_it(text, offset):
    assert Page(render_message(text, "reply")).runs[0].start == offset


@pytest.mark.parametrize("side", ["prompt", "reply"])
def test_hostile_markup_stays_text(side):
    text = (
        '<script>alert(1)</script><img src=x onerror="alert(1)">\n\n![x](http://e.test/p.png) [a](javascript:alert(1)) '
        '[b](/sign-out/) [c](//e.test) [d](http://e.test/"onclick="x)\n\n```"><svg onload=x>\n</div>\n```'
    )

    page = Page(render_message(text, side))

    assert set(page.tags) <= TAGS
    assert "<script>alert(1)</script>" in page.text
    assert all(attrs["href"].startswith("http://e.test/") for tag, attrs in page.elements if tag == "a")
    assert not any(name.startswith("on") or name == "style" for _, attrs in page.elements for name in attrs)


def test_a_prompt_keeps_its_layout_and_sets_pasted_code_apart():
    code = "def __init__(self, *args, **kw):\n    # set up\n    self.a = a * b * c\n\n    return None\n"
    page = Page(render_message(f"Why does *this* fail?\n\n{code}Thanks", "prompt"))

    assert page.text == f"Why does *this* fail?{code}Thanks"
    assert page.tags.count("figure") == 1


def test_code_is_coloured_unless_that_is_put_off():
    text = '```python\ndef f():\n    """a\n    b"""\n```'

    assert '<span class="k">def</span>' in render_message(text, "reply")
    assert '<span class="s">    b"""</span>' in render_message(text, "reply")
    assert 'class="k"' not in render_message(text, "reply", highlight=False)


def test_paragraphs_take_their_own_direction_and_code_does_not():
    elements = Page(render_message("שלום עולם\n\n```\nx\n```", "reply")).elements

    assert [attrs["dir"] for tag, attrs in elements if tag in ("p", "figure")] == ["auto", "ltr"]


def test_long_code_folds_unless_a_quote_is_in_the_fold():
    text = "```\n" + "".join(f"line {number}\n" for number in range(100)) + "```"
    start = text.index("line 90")

    assert '<details class="fold"><summary>76 more lines' in render_message(text, "reply")
    assert '<details class="fold" open>' in render_message(text, "reply", quotes=[(start, start + 7)])


def test_quotes_are_marked_across_markup_and_may_overlap():
    text = "🙂 one **two** &amp; three four"
    quotes = [(2, 10), (8, text.index(" four"))]

    assert Page(render_message(text, "reply", quotes=quotes)).marked == "one two & three"


@pytest.mark.parametrize("unit", ["word ", "\r\n", "*a", "x"])
def test_a_megabyte_is_shown_whole_in_few_elements(unit):
    text = unit * (1_000_000 // len(unit))

    for html in (render_message(text, "reply"), render_verbatim(text)):
        page = Page(html)
        assert page.text == text
        assert len(page.elements) < 1_000


@pytest.mark.parametrize(
    "text", [">" * 500 + " deep", "[" * 5_000 + "deep", "|a" * 250 + "\n" + "|-" * 250 + "\ndeep" * 250]
)
def test_markdown_that_is_too_tangled_is_shown_as_typed(text):
    assert Page(render_message(text, "reply")).text == text
