"""Labelled chats for fitting and measuring, with the third that is sealed against both fitting and choosing.

A file of labels is either JSON Lines, a chat a line: `{"id", "threads", "unsure", "smells": [{"turn", "code",
"confidence"}]}`; or CSV, as `smellsort labels` reads it or with `conversation_id`, `threads` and `unsure`.
"""

import argparse
import csv
import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from smellsort.chat import Conversation
from smellsort.codebook import builtin_codebook
from smellsort.detection.gold import GoldSession
from smellsort.detection.protocol import THRESHOLD
from smellsort.readers import read_chats

CODES = [code.key for code in builtin_codebook().labels]
_SALT = 18


@dataclass(frozen=True)
class Labelled:
    chat: Conversation
    labels: dict[str, Any]
    corpus: str
    is_sealed: bool


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pair: dict[str, Any] = {"nargs": 2, "type": Path, "action": "append", "default": [], "metavar": ("CHATS", "LABELS")}
    parser.add_argument("--data", help="chats of which a third is sealed", **pair)
    parser.add_argument("--seen", help="chats that earlier versions were fitted on, of which none is sealed", **pair)
    parser.add_argument("--sealed", action="store_true", help="measure on the sealed third, and do not cross-validate")


def read_labelled(options: argparse.Namespace) -> list[Labelled]:
    return [
        Labelled(chat, labels[chat.id], chats.stem, can_seal and _is_sealed(chat.id))
        for pairs, can_seal in ((options.data, True), (options.seen, False))
        for chats, file in pairs
        for labels in [_read_labels(file)]
        for chat in conversations(chats)
        if chat.id in labels
    ]


def conversations(path: Path) -> Iterator[Conversation]:
    return (chat for chat in read_chats(path) if isinstance(chat, Conversation))


def gold_of(labelled: list[Labelled]) -> list[GoldSession]:
    """The sealed chats are the test split. A doubt has no cell, so it counts neither for nor against a detector."""
    gold = []
    for each in (each for each in labelled if "smells" in each.labels):
        session = each.chat.session(each.labels["turns"]) if "turns" in each.labels else each.chat.session()
        cells = {(turn.number, code): False for turn in session.turns for code in CODES}
        for mark in sorted(each.labels["smells"], key=lambda mark: mark["confidence"]):
            if mark["confidence"] >= THRESHOLD:
                cells[mark["turn"], mark["code"]] = True
            else:
                cells.pop((mark["turn"], mark["code"]), None)
        gold.append(GoldSession(session, cells, "test" if each.is_sealed else "train"))
    return gold


def _is_sealed(conversation_id: str) -> bool:
    return hashlib.sha256(f"{_SALT} {conversation_id}".encode()).digest()[0] % 3 == 0


def _read_labels(path: Path) -> dict[str, dict[str, Any]]:
    with path.open(encoding="utf-8", newline="") as file:
        if path.suffix == ".jsonl":
            return {record["id"]: record for record in map(json.loads, file)}
        rows: dict[str, list[dict[str, str]]] = defaultdict(list)
        for row in csv.DictReader(file):
            rows[row["conversation_id"]].append(row)
    return {name: own[0] if "threads" in own[0] else _pooled(own) for name, own in rows.items()}


def _pooled(rows: list[dict[str, str]]) -> dict[str, Any]:
    """A mark that every rater made is a smell, and one that only some made is a doubt."""
    raters = {row["annotator"] for row in rows}
    votes: dict[tuple[int, str], set[str]] = defaultdict(set)
    for row in rows:
        votes[int(row["turn"]), row["label"]].add(row["annotator"])
    marks = [
        {"turn": turn, "code": code, "confidence": float(voters == raters)}
        for (turn, code), voters in votes.items()
        if code in CODES
    ]
    return {"turns": sorted({turn for turn, _ in votes}), "smells": marks}
