"""The speed and memory of commands and pages on SQLite, beside bare sqlite3 and any peers. Linux only.

    python -m benchmarks.speed [--corpus FILE.jsonl | --size N] [--peer 'COMMAND {corpus}' ...]
                               [--folder DIR [--stage NAME ...]]

Commands run as processes of their own, start-up included. Pages and labelling go over HTTP to `serve`.
A peer is any command that measures another tool on the same corpus and prints its figures.
With `--folder` the data is kept, so that a long run can be taken a stage at a time, in their order.
"""

import argparse
import shlex
import subprocess
import tempfile
from pathlib import Path

from benchmarks.speed import commands, pages
from benchmarks.speed.corpus import write_corpus
from tests.deployment import Deployment

STAGES = {
    "import": commands.measure_import,
    "split": commands.measure_split,
    "pages": pages.measure_server,
    "output": commands.measure_output,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", type=Path, help="JSON Lines in WildChat's shape; generated if left out")
    parser.add_argument("--size", type=int, default=66_371, help="conversations to generate")
    parser.add_argument("--peer", action="append", default=[], metavar="COMMAND")
    parser.add_argument("--folder", type=Path, help="where to keep the data; a temporary one if left out")
    parser.add_argument("--stage", action="append", choices=STAGES, help="all of them if left out")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Deployment((options.folder or Path(scratch)).resolve()) as site:
        corpus = options.corpus.resolve() if options.corpus else write_corpus(site.folder / "log.jsonl", options.size)
        for stage in options.stage or STAGES:
            STAGES[stage](site, corpus)
        for peer in options.peer:
            subprocess.run([word.format(corpus=corpus) for word in shlex.split(peer)], check=True)


if __name__ == "__main__":
    main()
