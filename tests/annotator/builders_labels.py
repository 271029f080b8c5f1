"""Imported rounds for tests."""

from annotator.adjudication.actions import open_adjudication
from annotator.imports.actions import import_labels
from tests.annotator.builders_rounds import make_sessions

HEADER = "conversation_id,turn,annotator,label,earlier_turn,quote,note"
LETTERS = {"r": "code_rollback", "v": "must_not_violation", "a": "ambiguous_instruction", "-": "__none__"}


def label_lines(project, **raters):
    """`ann="- r rv"`: a word a turn, three turns a conversation, a letter a code, `-` for clean, `.` for not rated."""
    wanted = -(-max(len(words.split()) for words in raters.values()) // 3)
    make_sessions(project, max(wanted - project.conversations.count(), 0))
    keys = list(project.conversations.order_by("pk").values_list("key", flat=True))
    return [
        f"{keys[place // 3]},{place % 3 + 1},{rater},{LETTERS[letter]},,,"
        for rater, words in raters.items()
        for place, word in enumerate(words.split())
        for letter in word.strip(".")
    ]


def import_lines(project, lines, *, name="Imported", **options):
    source = "\n".join([HEADER, *lines]).encode()
    return import_labels(project=project, actor=None, source=source, round_name=name, **options)


def labelled_round(project, *, name="Imported", kind="person", **raters):
    return import_lines(project, label_lines(project, **raters), name=name, kind=kind).round


def opened_round(team, **raters):
    round = labelled_round(team.project, **raters)
    open_adjudication(actor=team.expert, round=round)
    return round
