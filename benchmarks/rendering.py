"""CPU time to render ordinary, huge and hostile messages, beside markdown-it-py with Pygments as usually set up.

The baseline has no limits, so it runs in a child process that is ended after a while.
"""

import json
import multiprocessing
import time

from markdown_it import MarkdownIt
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from smellsort.chat import Step, Turn
from smellsort.rendering import render_message
from smellsort.rendering.steps import CourseWriter

BASELINE_SECONDS = 20
FUNCTION = "def total(rows):\n    # Sum the prices.\n    return sum(row['price'] * 1.2 for row in rows)\n\n"
REPLY = f"Here is **the fix**, using `sum`:\n\n```python\n{FUNCTION * 20}```\n\n- It is shorter.\n- It is faster.\n\n"
MESSAGES = {
    "a 2 KB reply": REPLY,
    "100 KB of replies": REPLY * 53,
    "1 MB of replies": REPLY * 530,
    "190 KB of [": "[" * 190_000,
    "190 KB of *a": "*a " * 63_000,
    "40 sparse tables": ("|a" * 250 + "\n" + "|-" * 250 + "\nx" * 140 + "\n\n") * 40,
    "39 KB of bare words as Java": "```java\n" + "a b c d e f g h i j k l\n" * 1_600 + "```",
    "39 KB of open comments as C": "```c\n" + "int /* a /* b /* c /* d\n" * 1_600 + "```",
}


def ours(text: str) -> float:
    start = time.process_time()
    render_message(text, "reply")
    return time.process_time() - start


def usual(text: str) -> float:
    def colour(code: str, tag: str, _: str) -> str:
        return highlight(code, get_lexer_by_name(tag), HtmlFormatter(nowrap=True))

    parser = MarkdownIt("js-default", {"highlight": colour})
    parser.render(REPLY)
    start = time.process_time()
    parser.render(text)
    return time.process_time() - start


def usual_with_limit(text: str) -> str:
    with multiprocessing.Pool(1) as pool:
        try:
            return f"{pool.apply_async(usual, [text]).get(BASELINE_SECONDS) * 1000:.0f}"
        except multiprocessing.TimeoutError:
            return f"stopped after {BASELINE_SECONDS} s"


def long_turn(count: int = 500) -> Turn:
    """A quarter each of reads, edits of 20 lines, commands and searches, with 2 KB of result each."""
    calls = [
        ("Read", {"file_path": "/shop/cart.py"}),
        ("Edit", {"file_path": "/shop/cart.py", "old_string": FUNCTION * 5, "new_string": FUNCTION.title() * 5}),
        ("Bash", {"command": "pytest -q"}),
        ("Grep", {"pattern": "total"}),
    ]
    steps = [(Step("call", name, json.dumps(given)), Step("result", "", FUNCTION * 22)) for name, given in calls]
    return Turn(1, "Go on.", REPLY, tuple(step for number in range(count) for step in steps[number % 4]))


def main() -> None:
    ours(f"Other text, so that it is not remembered.\n\n{REPLY}")
    print(f"{'CPU ms':30}{'Smellsort':>10}  Baseline")
    for name, text in MESSAGES.items():
        print(f"{name:30}{ours(text) * 1000:10.0f}  {usual_with_limit(text)}", flush=True)
    turn, start = long_turn(), time.process_time()
    CourseWriter({}).html(turn)
    spent, fenced = time.process_time() - start, (f"```python\n{step.content}\n```\n" for step in turn.steps)
    print(f"{'a turn of 500 steps':30}{spent * 1000:10.0f}  {usual_with_limit(''.join(fenced))}")


if __name__ == "__main__":
    main()
