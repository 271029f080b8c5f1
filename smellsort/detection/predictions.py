"""A file of predictions that was made elsewhere: JSON Lines as `smellsort detect` prints them, or a table."""

import json
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from smellsort.chat import Session
from smellsort.codebook import Codebook, make_key
from smellsort.detection.protocol import THRESHOLD, Detection, Finding, strongest_by_threshold
from smellsort.encoding import storable, text_of
from smellsort.errors import InputError
from smellsort.tables import Column, read_table

NO_SMELL = "__none__"
# A comment, or the fence of a model's answer. Neither can begin a line of JSON.
_NO_DATA = re.compile(r"^(?://|```).*", re.MULTILINE)
_COLUMNS = (
    Column("conversation_id", ("conversation", "chat_id", "id")),
    Column("turn", ("turn_number",)),
    Column("smell", ("label", "code")),
    *(Column(key, required=False) for key in ("score", "earlier_turn")),
    *(Column(key, required=False, verbatim=True) for key in ("quote", "reason")),
)


@dataclass(frozen=True, slots=True)
class Predictions:
    """`outside` counts the rows that are about turns which were not asked for."""

    detections: dict[str, Detection]
    codes: tuple[str, ...]
    outside: int


def read_predictions(
    content: bytes, name: str, sessions: Sequence[Session], codebook: Codebook, threshold: float | None = None
) -> Predictions:
    """A file with `__none__` rows judged the turns that it lists, for every code. A file of findings alone is taken to
    have judged every turn, for the codes that it names. A row whose score is under the threshold is a doubt.
    """
    keys = {alias: code.key for code in codebook.labels for alias in (make_key(code.name), make_key(code.key))}
    listed: dict[tuple[str, int], list[Finding]] = defaultdict(list)
    lists_clean_turns = False
    for where, record in _records(content, name):
        conversation_id, turn, finding = _prediction(record, keys, f"{name}, {where}")
        listed[conversation_id, turn] += [finding] if finding else []
        lists_clean_turns |= finding is None
    threshold = _threshold(threshold, [each.score for rows in listed.values() for each in rows], name)
    named = {finding.code for findings in listed.values() for finding in findings}
    codes = tuple(code.key for code in codebook.labels if lists_clean_turns or code.key in named)
    detections, used = {}, set()
    for session in sessions:
        places = [(_composed(session.conversation_id), turn.number) for turn in session.turns]
        judged = {place[1]: frozenset(codes) for place in places if place in listed or not lists_clean_turns}
        found = (each for place in places for each in listed.get(place, ()))
        findings, doubts = strongest_by_threshold(found, threshold)
        detections[session.id] = Detection(judged, findings, doubts=doubts)
        used.update(places)
    if not listed:
        raise InputError(f"{name} holds no predictions.")
    if {place[0] for place in listed}.isdisjoint(_composed(session.conversation_id) for session in sessions):
        raise InputError(f"None of the conversations in {name}, such as “{next(iter(listed))[0]}”, is in the release.")
    return Predictions(detections, codes, sum(len(rows) or 1 for place, rows in listed.items() if place not in used))


def _threshold(given: float | None, scores: Sequence[float], name: str) -> float:
    if given is None and not all(0 <= score <= 1 for score in scores):
        raise InputError(
            f"The scores in {name} run from {min(scores):g} to {max(scores):g}, not from 0 to 1. "
            "Give the least score of a finding as the threshold (--threshold)."
        )
    if given is not None and not math.isfinite(given):
        raise InputError("The threshold must be a number.")
    return THRESHOLD if given is None else given


def _composed(conversation_id: str) -> str:
    return unicodedata.normalize("NFC", conversation_id).strip()


def _records(content: bytes, name: str) -> Iterator[tuple[str, Mapping[str, Any]]]:
    text = _NO_DATA.sub("", text_of(content)).rstrip()
    if text.lstrip().startswith("["):
        yield from ((f"record {number}", each) for number, each in enumerate(_parsed(text, name), 1))
    elif text.lstrip().startswith("{"):
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip():
                yield f"line {number}", _parsed(line, f"{name}, line {number}")
    elif text:
        table = read_table(content, _COLUMNS, name=name)
        yield from ((f"line {row.line}", {key: row[key] for key in table.columns}) for row in table)


def _parsed(text: str, where: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{where} is not valid JSON: {error}") from None


def _prediction(record: Any, keys: Mapping[str, str], where: str) -> tuple[str, int, Finding | None]:
    if not isinstance(record, Mapping):
        raise InputError(f"{where}: a prediction must be an object.")
    label = str(record.get("smell") or record.get("label") or record.get("code") or "").strip()
    turn = _number(record, "turn", where)
    if record.get("conversation_id") in (None, "") or turn is None or not label:
        raise InputError(f"{where}: a prediction needs a conversation_id, a turn and a smell, which may be {NO_SMELL}.")
    earlier, score = _number(record, "earlier_turn", where), _number(record, "score", where)
    if any(number is not None and (number < 1 or number % 1 or number > 1e9) for number in (turn, earlier)):
        raise InputError(f"{where}: turns are whole numbers that count from 1.")
    conversation_id = _composed(str(record["conversation_id"]))
    if label == NO_SMELL:
        return conversation_id, int(turn), None
    if make_key(label) not in keys:
        raise InputError(f"{where}: “{label[:60]}” is no code of this taxonomy: {', '.join(sorted({*keys.values()}))}.")
    quote, reason = (storable(str(record.get(key) or "")) for key in ("quote", "reason"))
    earlier_turn = int(earlier) if earlier else None
    finding = Finding(int(turn), keys[make_key(label)], 1.0 if score is None else score, earlier_turn, quote, reason)
    return conversation_id, int(turn), finding


def _number(record: Mapping[str, Any], key: str, where: str) -> float | None:
    if record.get(key) in (None, ""):
        return None
    try:
        number = float(unicodedata.normalize("NFKC", str(record[key])).replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{where}: {key} must be a number, not “{str(record[key])[:40]}”.")
    return number
