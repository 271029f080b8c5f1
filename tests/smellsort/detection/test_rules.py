import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smellsort.codebook import builtin_codebook
from smellsort.detection import DetectorOptions, load_detector
from smellsort.detection.rules import cues
from smellsort.detection.rules.exchange import read_exchanges
from smellsort.detection.rules.wording import plain
from tests.smellsort.detection.chats import fenced, session, smells

PROGRAM = """
import csv

def load(path):
    with open(path) as file:
        rows = list(csv.reader(file))
    rows = drop_header(rows)
    validate(rows)
    archive(path)
    return rows

def total(rows, column):
    return sum(float(row[column]) for row in rows)

print(total(load("sales.csv"), 2))
"""
FIRST = ("Sum a column of a CSV file.", fenced(PROGRAM))
ROUNDED = PROGRAM.replace("print(total", "print('Sum:', total")
WITH_PANDAS = fenced("import pandas as pd\n\nframe = pd.read_csv('sales.csv')\nmean = frame.mean()\nprint(mean)")
BREAKDOWN = [(2, "partial_functionality_breakdown", 1)]


@pytest.mark.parametrize(
    "complaint",
    [
        "That still gives the wrong sum",
        "运行之后结果还是空的，请看看",
        "Не работает, выводит пустую строку",
        "Sigue sin sumar la última columna",
        "Ça ne marche pas avec mon fichier de ventes",
        "Das funktioniert leider nicht mit meiner Datei",
        "実行するとエラーが出ます。直してください",
        "ValueError: could not convert string to float",
    ],
)
def test_the_same_code_after_a_failure_in_any_language(complaint):
    commented = PROGRAM.replace("    return rows", "    # Hand them back\n    return  rows")
    assert smells(FIRST, (complaint, fenced(commented))) == [(2, "repetitive_response", 1)]


@pytest.mark.parametrize("prompt", ["Show me the full code", "Add comments", "给我完整代码", "Объясни этот код"])
def test_a_repeat_that_was_asked_for(prompt):
    assert smells(FIRST, (prompt, fenced(PROGRAM))) == []


def test_missing_fences_do_not_hide_a_repeat():
    repeated = [(2, "repetitive_response", 1)]
    complaint = "The previous code gives the wrong sum"
    assert smells(("Sum it.", "Like so:" + PROGRAM), (complaint, "Sorry about that." + PROGRAM)) == repeated
    assert smells(FIRST, ("Add a mean and give me the full code", fenced(PROGRAM))) == repeated


def test_a_ban_on_a_keyword_or_a_language():
    query = fenced("SELECT * FROM a JOIN b ON a.id = b.id", "sql")
    assert smells(("List them without using join", "OK."), ("Sort them.", query)) == [(2, "must_not_violation", 1)]
    script = fenced("menu.open();", "js")
    assert smells(("A menu, no JavaScript.", "OK."), ("Open it.", script)) == [(2, "must_not_violation", 1)]


def test_the_same_advice_for_the_same_error():
    advice = (
        "The port is probably taken by another process. Find that process, stop it, and restart the server. "
        "Otherwise choose a different port in the settings file and check that the firewall allows it."
    )
    other = (
        "Sockets linger for a minute after they close. Setting the reuse option before binding lets you take "
        "the address straight away, which is what development servers normally do when they reload."
    )
    error = "OSError: address already in use"
    assert smells(FIRST, (error, advice), (error, "Once more. " + advice)) == [(3, "repetitive_response", 2)]
    assert smells(FIRST, (error, advice), (error, other)) == []


def test_a_snippet_is_not_a_rewrite():
    total = "def total(rows, column):\n    return sum(float(row[column]) for row in rows)\n"
    assert smells(FIRST, ("Label the output.", fenced(ROUNDED.replace(total, "")))) == BREAKDOWN
    assert smells(FIRST, ("Label the output.", fenced(ROUNDED.replace(total, "# ... the rest is unchanged\n")))) == []
    assert smells(FIRST, ("Label the output.", fenced(ROUNDED[ROUNDED.index("def total") :]))) == []
    cut_off = fenced(ROUNDED.replace(total, "")).removesuffix("```\n")
    assert smells(FIRST, ("Label the output.", cut_off)) == []


def test_what_the_user_took_out_of_their_own_copy_is_not_lost():
    theirs = PROGRAM.replace("def total(rows, column):\n    return sum(float(row[column]) for row in rows)\n", "")
    reply = fenced(theirs.replace("print(total", "print('Sum:', total"))
    assert smells(FIRST, (fenced(theirs, words="Label the output."), reply)) == []


def test_a_call_that_does_not_fit_unless_the_definition_changes_with_it():
    changed = "def total(rows, column, rate):\n    return rate * sum(float(row[column]) for row in rows)"
    assert smells(FIRST, ("Show it in euros.", fenced(changed + "\nprint(total(rows, 2, 0.9))"))) == []
    assert smells(FIRST, ("And the third?", fenced("print(total(rows, index=3))"))) == [(2, "signature_mismatch", 1)]


@pytest.mark.parametrize(
    "ban",
    ["Don't use pandas.", "不要使用pandas", "Без использования pandas", "sin usar pandas", "No external libraries."],
)
def test_a_ban_holds_until_it_is_lifted(ban):
    first = (f"Sum a column of a CSV file. {ban}", fenced(PROGRAM))
    assert smells(first, ("Now the mean.", WITH_PANDAS)) == [(2, "must_not_violation", 1)]
    assert smells(first, ("Now the mean. Libraries like pandas are fine now.", WITH_PANDAS)) == []


def test_a_ban_outlasts_a_long_session_and_a_miss_in_its_own_turn_is_no_smell():
    between = [(f"Question {number}?", f"Answer {number}.") for number in range(30)]
    found = smells(("Never use pandas.", WITH_PANDAS), *between, ("Now the mean.", WITH_PANDAS.replace("mean", "avg")))
    assert found == [(32, "must_not_violation", 1)]


@pytest.mark.parametrize(
    ("instruction", "kept", "missed"),
    [
        ("Always add docstrings.", fenced(ROUNDED.replace("path):", 'path):\n    """Rows."""')), fenced(ROUNDED)),
        ("Start function names with 'x_'.", fenced("def x_mean(a): pass"), fenced("def mean(a): pass")),
    ],
)
def test_a_standing_instruction(instruction, kept, missed):
    first = (instruction, "OK.")
    assert smells(first, ("Now the mean.", missed)) == [(2, "must_do_omission", 1)]
    assert smells(first, ("Now the mean.", kept)) == []
    assert smells(first, ("Forget what I said. Now the mean.", missed)) == []


def test_requests_that_lack_something():
    incomplete = "incomplete_instruction"
    assert smells(("Fix my script", "Could you please share the script?")) == [(1, incomplete, None)]
    assert smells(("Why is this code slow?", "Loops are often the cause.")) == [(1, incomplete, None)]
    assert smells((PROGRAM, "This program sums a column.")) == [(1, incomplete, None)]
    assert smells((PROGRAM + "\nWhat does this do?", "This program sums a column.")) == []
    assert smells(("I will send a file next.", "Go ahead."), (PROGRAM, "Received.")) == []
    assert smells(("Port these functions to Rust:", "Rust has closures.")) == [(1, incomplete, None)]


def test_a_failure_without_a_symptom_is_a_doubt():
    def doubts(prompt):
        return [each.code for each in load_detector().detect(session(FIRST, (prompt, "Try a new file."))).doubts]

    for bare in ("load is not working", "代码运行不了", "Код не работает"):
        assert doubts(bare) == ["incomplete_instruction"]
    assert doubts("Not working, it prints zero") == []


def test_a_new_wish_that_speaks_of_failures_reports_none():
    def is_failure(prompt):
        return read_exchanges(session(FIRST, (prompt, "Done.")))[1].reports_failure

    assert not is_failure("Great, thanks. Now also log failed logins.")
    assert is_failure("Thanks, but it failed with my file.")


@pytest.mark.parametrize(
    ("language", "name"), [(language, name) for language, own in cues.LANGUAGES.items() for name in own]
)
def test_each_cue_against_its_examples(language, name):
    own, cue = cues.LANGUAGES[language][name], getattr(cues, name.upper())
    assert own["matches"] and own["misses"]
    assert [text for text in own["matches"] if not re.search("|".join(own["patterns"]), plain(text))] == []
    assert [text for text in own["matches"] + own["misses"] if cue.search(plain(text))] == own["matches"]


def test_words_that_touch_a_paste_are_its_request():
    script = "switch (key) {\ncase UP:\nmove(0, 1);\nbreak;\ndefault:\nstop();\n}"
    assert smells((script, "This code moves on a key.")) == [(1, "incomplete_instruction", None)]
    assert smells((script + "怎么加上向下", "This code needs a case.")) == []


def test_material_that_is_missing_and_an_offer_that_is_no_question():
    incomplete = [(1, "incomplete_instruction", None)]
    assert smells(("Build the form in the attached screenshot", "Use a grid.")) == incomplete
    assert smells(("How do I quit vim?", "Type :q. If you still need help, please provide more details.")) == []


def test_the_next_message_is_evidence_except_for_a_live_detector():
    chat = session(("Why is this slow?", "It depends."), (PROGRAM, "Read the file once."))
    with_next, live = (load_detector("rules", DetectorOptions(live=live)).detect(chat) for live in (False, True))
    assert with_next.findings[0].score > live.findings[0].score
    assert load_detector().profile.sees_later_turns
    assert not load_detector("rules", DetectorOptions(live=True)).profile.sees_later_turns


def test_what_it_cannot_judge_is_never_called_clean():
    detector = load_detector()
    codes, not_covered = set(detector.profile.codes), set(detector.profile.not_covered)
    assert codes | not_covered == {code.key for code in builtin_codebook().labels}
    judged = detector.detect(session(FIRST, ("And now?", ""))).judged
    assert judged == {1: codes, 2: {"incomplete_instruction"}}
    assert not codes & not_covered


PIECES = st.sampled_from(
    [
        "```",
        "```python\n",
        "```go\n",
        "\n",
        "def f(",
        "f(1)",
        ")",
        "don't use ",
        "f",
        "'''",
        "\ud800",
        " ",
        "error: ",
        PROGRAM,
    ]
)
TEXT = st.lists(PIECES, max_size=12).map("".join)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.tuples(TEXT, TEXT), max_size=4))
def test_any_text_gives_findings_that_quote_their_turn_and_point_back(exchanges):
    for turn, _, earlier in smells(*exchanges):
        assert earlier is None or earlier < turn


def test_a_rule_that_is_seldom_right_gives_a_doubt_and_judges_nothing():
    detection = load_detector().detect(session(("Never use pandas.", "OK."), ("Now the mean.", WITH_PANDAS)))
    assert [each.code for each in detection.doubts] == ["must_not_violation"]
    assert not detection.findings and "must_not_violation" not in detection.judged[2]
