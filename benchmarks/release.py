"""Time and peak memory of `export` as a release grows, beside holding its turns in pandas.

    python -m benchmarks.release CORPUS.jsonl [--sizes N ...]

The corpus is in WildChat's shape. Two made-up raters label every turn of its first N conversations. Each figure is of
a process of its own, start-up included. Linux only.
"""

import argparse
import csv
import random
import sys
import tempfile
from itertools import islice
from pathlib import Path

import orjson

from benchmarks.speed.commands import PROJECT, measure, measure_command
from smellsort.codebook import builtin_codebook
from tests.deployment import Deployment

# Writes the text once as JSON Lines and once as Parquet: no labels, masking, splits, spreadsheets or agreement.
PANDAS = """
import sqlite3, sys, pandas
turns = pandas.read_sql("SELECT conversation_id, number, prompt, reply FROM ingest_turn", sqlite3.connect(sys.argv[1]))
turns.to_json(sys.argv[1] + ".jsonl", orient="records", lines=True)
turns.to_parquet(sys.argv[1] + ".parquet")
"""


def write_study(corpus: Path, size: int, folder: Path) -> int:
    """A smell on one turn in five, which the second rater misses one time in four. Gives the number of turns."""
    draw, keys, turns = random.Random(1), [code.key for code in builtin_codebook().labels], 0
    with (
        corpus.open("rb") as lines,
        (folder / "chats.jsonl").open("wb") as chats,
        (folder / "labels.csv").open("w", newline="") as file,
    ):
        labels = csv.writer(file)
        labels.writerow(["conversation_id", "turn", "annotator", "label"])
        for line in islice(lines, size):
            chats.write(line)
            chat = orjson.loads(line)
            for turn in range(1, len(chat["conversation"]) // 2 + 1):
                first = draw.choice(keys if turn > 1 else keys[:2]) if draw.random() < 0.2 else "__none__"
                second = first if draw.random() < 0.75 else "__none__"
                labels.writerows(
                    [[chat["conversation_hash"], turn, "a", first], [chat["conversation_hash"], turn, "b", second]]
                )
                turns += 1
    return turns


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sizes", nargs="+", type=int, default=[400, 4000, 16000])
    options = parser.parse_args()
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as folder:
            site = Deployment(folder)
            turns = write_study(options.corpus, size, site.folder)
            site.run("import", "chats.jsonl", *PROJECT)
            site.run("labels", "labels.csv", *PROJECT, "--round", "all")
            print(f"{size:,} conversations, {turns:,} turns")
            measure_command(site, "export", *PROJECT, "--round", "all", "--out", "gold")
            measure(site, "pandas", [sys.executable, "-c", PANDAS, site.home / "smellsort.sqlite3"])


if __name__ == "__main__":
    main()
