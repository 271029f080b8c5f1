"""Each kind of repeat, beside the real fix that looks most like it."""

import pytest

from tests.smellsort.detection.chats import fenced, smells

REPEATED = "repetitive_response"
ASK = "Write a script that counts the words in a text file."
COUNTER = """
def count(path):
    totals = {}
    with open(path) as file:
        for word in file.read().split():
            totals[word] = totals.get(word, 0) + 1
    return totals

print(count("book.txt"))
"""
REWORDED = """
def count_words(path):
    text = open(path).read()
    totals = dict()
    for word in text.split():
        totals[word] = 1 + totals.get(word, 0)
    return totals

print(count_words("book.txt"))
"""
OTHER_WAY = """
import collections, pathlib, re

def count(path):
    content = pathlib.Path(path).read_text(encoding="utf-8").casefold()
    tokens = re.findall("[a-z]+", content)
    return collections.Counter(tokens).most_common()

print(count("book.txt"))
"""
LOWERED = COUNTER.replace("read()", "read().lower()")
FIRST = (ASK, fenced(COUNTER))
SYMPTOM = "The totals are wrong for words with capitals."


def repeats(*exchanges, live=False):
    return [(turn, earlier) for turn, code, earlier in smells(*exchanges, live=live) if code == REPEATED]


@pytest.mark.parametrize("prompt", ["Doesn't work", "不行", "Неверно", "Write a script that counts words in a file"])
def test_the_same_code_when_the_user_gives_nothing_to_go_on(prompt):
    assert repeats(FIRST, (prompt, fenced(COUNTER))) == [(2, 1)]
    assert repeats(FIRST, (prompt, fenced(OTHER_WAY))) == []
    assert repeats(FIRST, (SYMPTOM, fenced(LOWERED))) == []


def test_a_request_with_a_new_input_is_not_the_same_request():
    assert repeats(FIRST, (ASK.replace("text", "poem"), fenced(REWORDED.replace("book", "poem")))) == []


def test_asking_again_is_not_asking_for_a_repeat():
    ask = "Write the complete program that counts words."
    assert repeats((ask, fenced(COUNTER)), (ask, fenced(COUNTER))) == [(2, 1)]
    echo = "The complete program counts the words that you write."
    assert repeats((ask, echo), (ask, echo)) == [(2, 1)]


def test_a_block_that_comes_again_is_no_repeat_if_the_fix_is_in_another():
    page = fenced("<main>\n<h1>Words</h1>\n<ul id='list'></ul>\n<script src='app.js'></script>\n</main>", "html")
    first = (ASK, page + fenced(COUNTER))
    hint = fenced("python --version", "sh")
    assert repeats(first, (SYMPTOM, fenced(COUNTER) + hint)) == [(2, 1)]
    assert repeats(first, (SYMPTOM, page + fenced(LOWERED))) == []


def test_indentation_or_a_bracket_can_be_the_whole_fix():
    early_return = COUNTER.replace("    return totals", "            return totals")
    assert repeats((ASK, fenced(early_return)), (SYMPTOM, fenced(COUNTER))) == []
    assert repeats(FIRST, (SYMPTOM, fenced(COUNTER.replace("    ", "  ")))) == [(2, 1)]
    closed = "function show(words) {\n  for (const word of words) {\n    log(word);\n  }\n}\nshow(all);"
    unclosed = closed.replace("  }\n", "")
    assert repeats((ASK, fenced(unclosed, "js")), ("SyntaxError: missing }", fenced(closed, "js"))) == []


def test_code_without_fences_or_semicolons_is_still_code():
    query = "SELECT shop_id,\nSUM(net_price) AS total_price\nFROM order_lines\nWHERE is_paid = 1\nGROUP BY shop_id"
    first = ("Total sales for each shop?", f"You can use this query for that:\n{query}")
    complaint = "The totals are wrong, refunds are in them."
    assert repeats(first, (complaint, f"Please try this query in its place:\n{query}")) == [(2, 1)]
    assert repeats(first, (complaint, first[1].replace("= 1", "= 1 AND NOT is_refund"))) == []


def test_similar_advice_counts_for_the_same_error_and_not_for_another():
    trace = 'Traceback (most recent call last):\nFile "/srv/shop/report/main.py", line 3, in build\n'
    steps = "Check that the virtual environment is active, upgrade the installer, and then install the package again. "
    first = (trace + "ImportError: cannot load yaml", steps + "Restart your editor afterwards so that it notices.")
    advice = steps + "Clearing cached wheels sometimes helps too, as does removing stale copies from older projects."
    assert repeats(first, (first[0], advice)) == [(2, 1)]
    assert repeats(first, (trace + "ImportError: lxml was built for another platform", advice)) == []


def test_starting_over_after_continue():
    cut_off = fenced(COUNTER).removesuffix("```\n")
    assert repeats((ASK, cut_off), ("continue", "From the top, then.\n" + cut_off)) == [(2, 1)]
    assert repeats((ASK, cut_off), ("continue", fenced(COUNTER + "print('done')"))) == []
