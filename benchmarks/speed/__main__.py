"""The speed and memory of commands and pages on SQLite, beside bare sqlite3 and any peers. Linux only.

    python -m benchmarks.speed [--corpus FILE.jsonl | --size N] [--peer 'COMMAND {corpus}' ...]

Commands run as processes of their own, start-up included. Pages and labelling go over HTTP to `serve`.
A peer is any command that measures another tool on the same corpus and prints its figures.
"""

import argparse
import shlex
import subprocess
import tempfile
from pathlib import Path

from benchmarks.speed import commands, pages
from benchmarks.speed.corpus import write_corpus
from tests.deployment import Deployment


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", type=Path, help="JSON Lines in WildChat's shape; generated if left out")
    parser.add_argument("--size", type=int, default=66_371, help="conversations to generate")
    parser.add_argument("--peer", action="append", default=[], metavar="COMMAND")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Deployment(folder) as deployment:
        corpus = options.corpus.resolve() if options.corpus else write_corpus(Path(folder) / "log.jsonl", options.size)
        commands.measure_ingest(deployment, corpus)
        pages.measure_server(deployment, corpus)
        commands.measure_output(deployment)
        for peer in options.peer:
            subprocess.run([word.format(corpus=corpus) for word in shlex.split(peer)], check=True)


if __name__ == "__main__":
    main()
