"""The speed and memory of commands and pages, beside bare sqlite3, an earlier commit and any peers. Linux only.

    python -m benchmarks.speed [--corpus FILE.jsonl | --size N] [--against COMMIT] [--peer 'COMMAND {corpus}' ...]
                               [--folder DIR] [--stage NAME ...]

Commands run as processes of their own, start-up included. Pages and labelling go over HTTP to `serve`.
A peer is any command that measures another tool on the same corpus and prints its figures.
With `--folder` the data is kept, so that a long run can be taken a stage at a time, in their order.
"""

import argparse
import io
import shlex
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from benchmarks.speed import agents, commands, pages, rounds, team
from benchmarks.speed.corpus import write_corpus
from tests.deployment import MANAGE, Deployment

STAGES = {
    "import": commands.measure_import,
    "split": commands.measure_split,
    "pages": pages.measure_pages,
    "labelling": pages.measure_labelling,
    "round": rounds.measure_round,
    "interference": rounds.measure_interference,
    "output": commands.measure_output,
    "second-import": pages.measure_labelling_during_import,
    "team": team.measure_team,
    "agents": agents.measure_agents,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", type=Path, help="JSON Lines in WildChat's shape; generated if left out")
    parser.add_argument("--size", type=int, default=66_371, help="conversations to generate")
    parser.add_argument("--against", metavar="COMMIT", help="run the same stages on this commit too")
    parser.add_argument("--peer", action="append", default=[], metavar="COMMAND")
    parser.add_argument("--folder", type=Path, help="where to keep the data; a temporary one if left out")
    parser.add_argument("--stage", action="append", choices=STAGES, help="all of them if left out")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.folder or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        corpus = options.corpus.resolve() if options.corpus else write_corpus(folder / "log.jsonl", options.size)
        versions = {"now": MANAGE}
        if options.against:
            versions["earlier"] = _checked_out(options.against, Path(scratch) / "source")
        for name, command in versions.items():
            print(f"# {name}", flush=True)
            with Deployment(folder / name, command) as site:
                for stage in options.stage or STAGES:
                    STAGES[stage](site, corpus)
        for peer in options.peer:
            subprocess.run([word.format(corpus=corpus) for word in shlex.split(peer)], check=True)


def _checked_out(commit: str, folder: Path) -> list[str]:
    archive = subprocess.run(["git", "archive", commit], capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return [sys.executable, str(folder / "manage.py")]


if __name__ == "__main__":
    main()
