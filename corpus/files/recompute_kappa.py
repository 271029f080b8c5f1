"""Recomputes Cohen's kappa for each round and code of a release, and checks it against release.json.

    python recompute_kappa.py [FOLDER]

It needs nothing but Python. The unit is one yes-or-no decision a turn and code. With more than two raters the figure
is the mean over the pairs whose kappa is defined. The exit status is 1 if a figure differs.
"""

from __future__ import annotations

import json
import sys
from collections import defaultdict
from itertools import combinations
from pathlib import Path


def kappa(decisions: list[tuple[bool, bool]]) -> float | None:
    total = len(decisions)
    agreed = sum(first == second for first, second in decisions)
    left, right = sum(first for first, _ in decisions), sum(second for _, second in decisions)
    chance = left * right + (total - left) * (total - right)
    return (agreed * total - chance) / (total**2 - chance) if chance < total**2 else None


def mean_kappa(turns: list[list[dict]], code: str) -> float | None:
    by_pair = defaultdict(list)
    for ratings in turns:
        judged = sorted((row["rater"], code in row["labels"]) for row in ratings if code in row["covered"])
        for (one, first), (other, second) in combinations(judged, 2):
            by_pair[one, other].append((first, second))
    defined = [value for value in map(kappa, by_pair.values()) if value is not None]
    return sum(defined) / len(defined) if defined else None


def main(folder: Path) -> int:
    rounds: dict = defaultdict(lambda: defaultdict(list))
    with (folder / "tables" / "ratings.jsonl").open(encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            if row["in_agreement"]:
                rounds[row["round"]][row["session_id"], row["turn"]].append(row)
    differences = 0
    for name, figures in json.loads((folder / "release.json").read_text(encoding="utf-8"))["agreement"].items():
        for code, reported in figures["labels"].items():
            ours, theirs = mean_kappa(list(rounds[name].values()), code), reported["cohen_kappa"]["value"]
            is_same = ours is theirs if ours is None or theirs is None else abs(ours - theirs) < 1e-6
            differences += not is_same
            shown = "undefined" if ours is None else f"{ours:.6f}"
            print(name, code, shown, "as reported" if is_same else f"DIFFERS from {theirs}", sep="\t")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent))
