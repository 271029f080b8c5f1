"""What a release of some rounds would hold: each conversation's split, and the counts that follow."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from corpus.contents.gathering import Gathered, Gathering
from corpus.contents.options import Options
from corpus.contents.records import Record, codes_in, is_settled
from corpus.models import ReleasedConversation
from corpus.splits.stratify import SPLITS, TURNS, Unit, assign_splits
from smellsort.codebook.lineage import State
from taxonomy.versions.queries import codebook_of


@dataclass(frozen=True)
class Plan:
    """`splits` and `fingerprints` are by the conversation's id."""

    splits: dict[str, str]
    fingerprints: dict[str, frozenset[str]]
    counts: dict[str, Any]


def make_plan(gathering: Gathering, gathered: Iterable[Gathered], options: Options) -> Plan:
    """`gathered` is the gathering's own stream, which the caller may watch as it passes."""
    units, tallies = [], {}
    for _, record, shared in gathered:
        chat_id = record["conversation_id"]
        tally = tallies[chat_id] = _tally(record)
        counts = {key: n for (kind, key), n in tally.items() if kind == State.PRESENT} | {TURNS: tally["all", "turns"]}
        units.append(Unit(chat_id, shared, counts))
    marks = {unit.id: unit.fingerprints for unit in units}
    earlier, taken = _earlier_sides(gathering.version.project_id, marks)
    units = [replace(unit, earlier_split=earlier.get(unit.id, "")) for unit in units]
    splits = assign_splits(units, taken=taken, shares=options.shares, seed=options.seed)
    return Plan(splits, marks, _counts(gathering, tallies, splits))


Tally = Counter[tuple[str, str]]


def _tally(record: Record) -> Tally:
    tally: Tally = Counter({("all", "conversations"): 1, ("all", "sessions"): len(record["sessions"])})
    for turn in record["turns"]:
        tally.update((state, key) for key, state in turn["states"].items() if state != State.ABSENT)
        tally["settled_by", turn["settled_by"]] += 1
        if is_settled(turn):
            tally["all", "turns"] += 1
            tally["all", "clean"] += not codes_in(turn, State.PRESENT, State.NOT_ASSESSED)
            tally["all", "by_models"] += turn["labelled_by"] != "person"
            tally["all", "single_rater"] += turn["raters"] == 1
        else:
            tally["all", "unresolved"] += 1
    return tally


def _earlier_sides(project_id: int, marks: dict[str, frozenset[str]]) -> tuple[dict[str, str], dict[str, str]]:
    """The sides that frozen releases gave to these conversations, and to their fingerprints."""
    wanted = set().union(*marks.values())
    rows = ReleasedConversation.objects.filter(release__project=project_id, release__frozen_at__isnull=False)
    found = rows.exclude(split="").order_by("pk").values_list("conversation__key", "split", "fingerprints")
    earlier: dict[str, str] = {}
    taken: dict[str, str] = {}
    for key, split, held in found.iterator():
        if key in marks:
            earlier.setdefault(key, split)
        for mark in wanted.intersection(held):
            taken.setdefault(mark, split)
    return earlier, taken


def _counts(gathering: Gathering, tallies: dict[str, Tally], splits: dict[str, str]) -> dict[str, Any]:
    by_split: dict[str, Tally] = defaultdict(Counter)
    for key, tally in tallies.items():
        by_split[splits.get(key, "")].update(tally)
    total: Tally = sum((by_split[split] for split in SPLITS), Counter())
    names = ("conversations", "sessions", "turns", "clean", "unresolved", "by_models", "single_rater")
    return {
        **{name: total["all", name] for name in names},
        "left_out": by_split[""]["all", "conversations"],
        "settled_by": {way: n for (kind, way), n in sorted(total.items()) if kind == "settled_by"},
        "splits": {split: {name: by_split[split]["all", name] for name in names[:3]} for split in SPLITS},
        "codes": [
            {
                "key": code.key,
                "name": code.name,
                "positives": {split: by_split[split][State.PRESENT, code.key] for split in SPLITS},
                "unresolved": total[State.UNRESOLVED, code.key],
                "not_assessed": total[State.NOT_ASSESSED, code.key] + total[State.REVIEW, code.key],
            }
            for code in codebook_of(gathering.version).labels
        ],
    }
