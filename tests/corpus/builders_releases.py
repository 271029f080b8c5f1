"""Labelled rounds, and their exported files."""

import csv
import io
import json
import zipfile

from annotator.imports.actions import import_labels
from ingest.models import Conversation, Source, Turn
from tests.commands import smellsort

COLUMNS = ["conversation_id", "turn", "annotator", "label", "earlier_turn", "quote", "note"]


def add_chats(project, chats, *, name="logs.jsonl", sharing="public", licence="ODC-BY"):
    """`chats` gives each id's prompts and replies, or is a list of ids for which three turns are made up."""
    source = Source.objects.create(project=project, name=name, sharing=sharing, licence=licence)
    if not isinstance(chats, dict):
        chats = {key: [(f"Ask {n} of {key}", f"Answer {n} of {key}") for n in (1, 2, 3)] for key in chats}
    for key, turns in chats.items():
        conversation = Conversation.objects.create(
            project=project, source=source, key=key, model="m", turn_count=len(turns)
        )
        Turn.objects.bulk_create(
            Turn(conversation=conversation, number=n, prompt=p, reply=r) for n, (p, r) in enumerate(turns, 1)
        )
    return source


def add_round(project, name, rows, kind="person"):
    """A row is a conversation, a turn, a rater and a label, and perhaps an earlier turn, a quote and a note."""
    text = io.StringIO()
    csv.writer(text).writerows([COLUMNS, *rows])
    outcome = import_labels(project=project, actor=None, source=text.getvalue().encode(), round_name=name, kind=kind)
    assert not outcome.skipped
    return outcome.round


def both(key, turn, label="__none__", *evidence):
    return [(key, turn, rater, label, *evidence) for rater in ("Alice", "Bob")]


class Exported:
    def __init__(self, folder, *arguments, project="study", rounds=("pilot",)):
        self.folder = folder
        self.outcome = smellsort(
            "export", "--project", project, "--round", *rounds, "--out", folder, "--json", *arguments
        )
        assert self.outcome.status == 0, self.outcome.stderr

    def rows(self, name):
        return [json.loads(line) for line in (self.folder / f"{name}.jsonl").read_text("utf-8").splitlines()]

    def by_turn(self, *names):
        return {(row["conversation_id"], row["turn"]): row for name in names for row in self.rows(name)}

    @property
    def turns(self):
        return self.by_turn("data/train", "data/validation", "data/test")

    @property
    def files(self):
        return {
            path.relative_to(self.folder).as_posix(): path.read_bytes()
            for path in self.folder.rglob("*")
            if path.is_file()
        }

    def holding(self, text):
        """The files in which the text can be found, compressed ones included."""
        return sorted(name for name, content in self.files.items() if text in _readable(name, content))


def _readable(name, content):
    if name.endswith(".parquet"):
        import pyarrow.parquet

        return str(pyarrow.parquet.read_table(io.BytesIO(content)).to_pylist())
    if name.endswith(".xlsx"):
        with zipfile.ZipFile(io.BytesIO(content)) as book:
            return "".join(book.read(part).decode() for part in book.namelist())
    return content.decode()
