"""Coding agents' logs: their import and split, and the reader on a long session."""

import random
import sys
import tempfile
from pathlib import Path

from benchmarks.speed.commands import FLOOR, PROJECT, measure, measure_command, report
from benchmarks.speed.corpus import cut, texts
from benchmarks.speed.pages import enrol_team, report_times, seconds_of, served, time_page
from tests.agent_logs import ClaudeLog
from tests.deployment import ApiUser, Deployment

LONG_SESSION = 200
LONG_ROUND = """
import json
from annotator.rounds.actions import create_round
from ingest.sessions.store import session_for
from workspace.models import Member
owner = Member.objects.get(pk={owner})
chat = owner.project.conversations.get(key="session-0")
session = session_for(conversation=chat, turn_numbers=range(1, chat.turn_count + 1))
design = {{"name": "long", "raters": [owner], "raters_per_session": 1, "version": None, "sessions": [session]}}
print(create_round(project=owner.project, actor=None, **design).pk)
"""


def write_logs(folder: Path, size: int) -> Path:
    """Seeded sessions in Claude Code's format, until they hold `size` bytes. A turn has about twelve calls."""
    rng, (prose, code), number = random.Random(1), texts(), 0
    folder.mkdir()
    while size > 0:
        log = ClaudeLog(f"session-{number}")
        for _ in range(rng.randint(1, 12) if number else LONG_SESSION):
            log.user(f"Fix the function in module{rng.randrange(9)}.py. {cut(rng, prose, 200)}")
            for _ in range(rng.randint(1, 7)):
                file, shown, output = f"src/module{rng.randrange(9)}.py", cut(rng, code, 3000), cut(rng, prose, 600)
                log.says(cut(rng, prose, 150))
                # As in real logs, a result stands twice: for the model, and with its details.
                log.calls("Read", {"file_path": file}, shown, details={"type": "text", "file": {"content": shown}})
                log.edits(file, shown[:400], shown[:200] + cut(rng, code, 300))
                log.runs("pytest -q", output, details={"stdout": output, "stderr": ""})
            log.says(cut(rng, prose, 600))
        size -= (folder / f"{log.key}.jsonl").write_bytes(log.saved)
        number += 1
    return folder


def measure_agents(deployment: Deployment, _: Path) -> None:
    for megabytes in (1000, 100):
        with tempfile.TemporaryDirectory() as folder, Deployment(folder, deployment.command) as site:
            logs = write_logs(site.folder / "logs", megabytes * 10**6)
            report(f"{megabytes:,} MB of agents' logs", "")
            site.enrol(PROJECT[1], "expert")
            measure(site, "bare orjson and sqlite3", [sys.executable, FLOOR, logs])
            measure_command(site, "import", logs, *PROJECT)
            measure_command(site, "split", *PROJECT)
            if megabytes == 100:
                _measure_reader(site)


def _measure_reader(site: Deployment) -> None:
    round_id = site.python(LONG_ROUND.format(owner=enrol_team(site)["owner"][0]))
    with served(site) as (_server, browser, address, known):
        owner = ApiUser(site, PROJECT[1], *known["owner"])
        time_page(browser, address, "conversations/")
        time_page(browser, address, f"rounds/{round_id}/read/", name=f"the first screen of {LONG_SESSION} turns")
        whole = [seconds_of(lambda: owner.call("POST", f"rounds/{round_id}/next/", {})) for _ in range(3)]
        report_times("all of them", whole)
