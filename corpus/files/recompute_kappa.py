"""Recomputes Cohen's kappa for each round, code and question of a release, and checks it against release.json.

    python recompute_kappa.py [FOLDER]

It needs nothing but Python. The unit for a code is one yes-or-no decision a turn. With more than two raters the figure
is the mean over the pairs whose kappa is defined. The exit status is 1 if a figure differs.
"""

from __future__ import annotations

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path


def kappa(decisions: list[tuple[int, int]], power: int) -> float | None:
    """Two answers lie their distance to this `power` apart. With 0, all different answers are equally far apart."""

    def apart(first: int, second: int) -> int:
        return abs(first - second) ** power if first != second else 0

    left, right = (Counter(answers) for answers in zip(*decisions, strict=True))
    chance = sum(apart(first, second) * left[first] * right[second] for first in left for second in right)
    return 1 - len(decisions) * sum(apart(*pair) for pair in decisions) / chance if chance else None


def mean_kappa(turns: list[list[tuple[str, int]]], power: int = 0) -> float | None:
    """Each turn is a list of its raters with their answers."""
    by_pair = defaultdict(list)
    for answers in turns:
        for (one, first), (other, second) in combinations(sorted(answers), 2):
            by_pair[one, other].append((first, second))
    defined = [value for decisions in by_pair.values() if (value := kappa(decisions, power)) is not None]
    return sum(defined) / len(defined) if defined else None


def comparisons(turns: list[list[dict]], figures: dict) -> Iterator[tuple[str, float | None, float | None]]:
    """What each kappa is of, its value from the ratings, and its value as reported."""
    for code, reported in figures["labels"].items():
        given = [[(r["rater"], int(code in r["labels"])) for r in rows if code in r["covered"]] for rows in turns]
        yield code, mean_kappa(given), reported["cohen_kappa"]["value"]
    for key, reported in figures.get("questions", {}).items():
        places = list(enumerate(reported["confusion"]["rows"]))
        given = [[(r["rater"], at) for r in rows for at, code in places if code in r["labels"]] for rows in turns]
        for name, power in (("cohen_kappa", 0), ("linear_weighted_kappa", 1), ("weighted_kappa", 2)):
            if name in reported:
                yield f"{key} {name}", mean_kappa(given, power), reported[name]["value"]


def main(folder: Path) -> int:
    rounds: dict = defaultdict(lambda: defaultdict(list))
    with (folder / "tables" / "ratings.jsonl").open(encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            if row["in_agreement"]:
                rounds[row["round"]][row["session_id"], row["turn"]].append(row)
    differences = 0
    for name, figures in json.loads((folder / "release.json").read_text(encoding="utf-8"))["agreement"].items():
        for code, ours, theirs in comparisons(list(rounds[name].values()), figures):
            is_same = ours is theirs if ours is None or theirs is None else abs(ours - theirs) < 1e-6
            differences += not is_same
            shown = "undefined" if ours is None else f"{ours:.6f}"
            print(name, code, shown, "as reported" if is_same else f"DIFFERS from {theirs}", sep="\t")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent))
