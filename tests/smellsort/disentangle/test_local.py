from argparse import Namespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.disentangle.cases import cases_of, splices
from benchmarks.disentangle.figures import Answers, letters_of
from benchmarks.labelled import read_labelled
from smellsort.chat import Step, Turn
from smellsort.disentangle import split_locally
from tests.needs import shared_data
from tests.smellsort.disentangle.chats import (
    HELLO,
    INVOICES,
    RENAME,
    RENAME_ERROR,
    RENAME_MORE,
    SOUP,
    THANKS,
    groups,
    turns,
)

CONTINUED = ("continue", "```python\n    print('Renamed', photo, taken_at)\n```")
POEM = (
    "Write a haiku about rain",
    "```\nRain on the tin roof\nthe old dog lifts up one ear\nand goes back to sleep\n```",
)
CHINESE = [
    ("用 Java 写一个冒泡排序", "冒泡排序比较相邻元素：\n```java\nvoid bubbleSort(int[] values) {\n}\n```"),
    ("改成从大到小排序", "把比较反过来即可：\n```java\nvoid bubbleSort(int[] values) {\n  // 降序\n}\n```"),
    ("谢谢", "不客气！"),
]
RUSSIAN = [
    ("Чем список отличается от кортежа в питоне?", "В Python список можно менять через `append()`, а кортеж нельзя."),
    ("А что быстрее?", "Кортеж создаётся быстрее, чем список, и занимает меньше памяти, потому что его нельзя менять."),
]
JAPANESE = [
    ("JavaScriptで配列の重複を削除するには？", "```javascript\nconst unique = [...new Set(items)];\n```"),
    ("ありがとう", "どういたしまして！"),
]
TURKISH = (
    "Derleyici ile yorumlayıcı arasındaki fark nedir?",
    "Derleyici, kaynak kodun tamamını önceden makine koduna çevirir; yorumlayıcı ise satır satır çalıştırır. "
    "Programlama dillerinin çoğu ikisini de kullanır. Yorumlayıcı ile hata ayıklamak daha kolaydır.",
)
TERSE = [
    ("Make a snake game with pygame", "```python\nimport pygame\nsnake = [(5, 5)]\nfood = (10, 10)\n```"),
    ("It's too fast", "Limit the frame rate:\n```python\nclock = pygame.time.Clock()\nclock.tick(10)\n```"),
    ("Add a score", "```python\nif snake[0] == food:\n    score += 1\n```"),
]
CAPITAL = ("By the way, what is the capital of Australia?", "Canberra.")
PASTED_PAGE = (
    "When does the bakery open?\n<div>\n<h1>Corner Bakery</h1>\n<p>Daily from seven</p>\n<p>Closed at noon</p>\n</div>",
    "It opens at seven every morning, and closes at noon.",
)


@pytest.mark.parametrize(
    ("chat", "expected"),
    [
        pytest.param([], [], id="no turns"),
        pytest.param([SOUP, THANKS], [], id="no coding"),
        pytest.param([POEM], [], id="a poem in a fence"),
        pytest.param([HELLO, RENAME, CONTINUED, RENAME_ERROR, THANKS], [[1, 2, 3, 4, 5]], id="follow-ups"),
        pytest.param([RENAME, THANKS, HELLO, INVOICES], [[1, 2], [3, 4]], id="two tasks"),
        pytest.param([RENAME, INVOICES, SOUP, RENAME_MORE, THANKS], [[1, 4, 5], [2]], id="a return"),
        pytest.param([*CHINESE, SOUP], [[1, 2, 3]], id="Chinese"),
        pytest.param(RUSSIAN, [[1, 2]], id="Russian with no fence"),
        pytest.param(JAPANESE, [[1, 2]], id="thanks in Japanese"),
        pytest.param([TURKISH], [[1]], id="a question with no code"),
        pytest.param([*TERSE, RENAME], [[1, 2, 3], [4]], id="terse replies, and two tasks in Python"),
        pytest.param([RENAME, CAPITAL, RENAME_MORE], [[1, 3]], id="a short aside"),
        pytest.param([PASTED_PAGE], [], id="a page pasted for what it says"),
    ],
)
def test_sessions(chat, expected):
    assert groups(split_locally(turns(*chat))) == expected


def test_each_session_has_its_own_languages():
    split = split_locally(turns(RENAME, INVOICES, RENAME_MORE))
    assert [session.languages for session in split.sessions] == [("Python",), ("SQL",)]


def test_an_agent_that_edits_files_is_coding_though_its_reply_shows_no_code():
    turn = Turn(1, "Make the button green", "Done.", (Step("call", "Edit", "{}"),))
    assert groups(split_locally([turn])) == [[1]]
    assert groups(split_locally([Turn(1, turn.prompt, turn.reply)])) == []


def test_a_borderline_turn_is_less_sure_than_plain_ones():
    borderline = ("Is Linux good for me?", "It suits people who like to install and configure their own software.")
    doubtful, *plain = (split_locally(turns(pair)).confidence for pair in (borderline, RENAME, SOUP))
    assert doubtful < 0.9 < min(plain)


def test_a_return_is_followed_across_a_long_conversation():
    chat = turns(RENAME, *[INVOICES] * 60, RENAME_MORE)
    assert groups(split_locally(chat)) == [[1, 62], list(range(2, 62))]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from([RENAME, INVOICES, SOUP, HELLO, THANKS]) | st.tuples(st.text(), st.text()), max_size=8))
def test_any_text_gives_sessions_that_share_no_turn(chat):
    split = split_locally(turns(*chat))
    numbers = [number for group in groups(split) for number in group]
    assert len(numbers) == len(set(numbers))
    assert {number for number, pair in enumerate(chat, 1) if pair in (RENAME, INVOICES)} <= set(numbers)
    assert 0.5 <= split.confidence <= 1


def test_the_shipped_weights_still_suit_the_evidence():
    files = (shared_data("chats/wildchat.jsonl"), shared_data("labels/threads.csv"))
    cases = cases_of(read_labelled(Namespace(data=[], seen=[files])))
    answers = Answers()
    answers.collect(lambda chat: letters_of(split_locally(chat), chat), cases, splices(cases, 40, seed=2))
    assert answers.coding_found() > 0.95
    assert answers.left_whole() > 0.9
    assert answers.splices_recovered() > 0.75
    assert answers.changes_found() > 0.55
