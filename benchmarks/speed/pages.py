"""Latency of pages and of labelling, over HTTP."""

import json
import re
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import requests

from benchmarks.speed.commands import PROJECT, report
from benchmarks.speed.corpus import PLANTED
from tests.deployment import ApiUser, Deployment, Process, wait_for

SIGN_IN = """
import json
from django.conf import settings
from django.test import Client
from taxonomy.versions.actions import ensure_current_version
from workspace.models import Member
member, client = Member.objects.get(pk={member}), Client()
client.force_login(member.user, settings.SIGN_IN_BACKEND)
conversations = member.project.conversations.order_by("pk")
middle = conversations[conversations.count() // 2]
print(json.dumps({{
    "cookies": {{name: cookie.value for name, cookie in client.cookies.items()}},
    "version": ensure_current_version(project=member.project).pk, "middle": middle.pk, "model": middle.model,
    "multi_turn": member.project.sessions.filter(is_current=True, turn_count__gt=1).count(),
}}))
"""
TEAM = 50


def seconds_of(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def report_times(name: str, times: list[float]) -> None:
    p50, p95 = statistics.median(times), statistics.quantiles(times, n=20, method="inclusive")[-1]
    report(name, f"p50 {p50 * 1e3:6.1f} ms  p95 {p95 * 1e3:6.1f} ms  first {times[0] * 1e3:6.1f} ms  n={len(times)}")


def time_page(browser: requests.Session, site: str, path: str, *, times: int = 20, name: str = "") -> None:
    seconds = [seconds_of(lambda: browser.get(site + path).raise_for_status()) for _ in range(times)]
    report_times(name or path or "overview", seconds)


def enrol_team(deployment: Deployment) -> dict[str, Any]:
    """The team's tokens, and what else later stages need to know. It is kept with the data."""
    file = deployment.folder / "team.json"
    if not file.exists():
        (owner,), annotators = deployment.enrol(PROJECT[1], "owner"), deployment.enrol(PROJECT[1], "annotator", TEAM)
        known = deployment.python(SIGN_IN.format(member=owner.member_id))
        tokens = [[person.member_id, person.token] for person in (owner, *annotators)]
        file.write_text(json.dumps(known | {"owner": tokens[0], "annotators": tokens[1:]}))
    return json.loads(file.read_text())


@contextmanager
def served(deployment: Deployment) -> Iterator[tuple[Process, requests.Session, str, dict[str, Any]]]:
    """The server, an owner's browser, the project's address, and what is known of it, such as its open `round`."""
    known, start = enrol_team(deployment), time.perf_counter()
    server = deployment.serve()
    wait_for(lambda: requests.get(f"{deployment.url}/healthz", timeout=60).ok, "the server")
    report("serve, until /healthz answers", f"{time.perf_counter() - start:8.2f} s")
    owner = ApiUser(deployment, PROJECT[1], *known["owner"])
    if "round" not in known:
        sample = owner.call("POST", "samples/", {"name": "large", "size": min(8000, known["multi_turn"])})
        raters = [member for member, _ in known["annotators"]]
        design = {"name": "main", "version": known["version"], "sample": sample["id"], "raters": raters}
        known["round"] = owner.call("POST", "rounds/", design)["id"]
        (deployment.folder / "team.json").write_text(json.dumps(known))
    time.sleep(3)  # Its other processes are still starting.
    browser = requests.Session()
    browser.cookies.update(known["cookies"])
    yield server, browser, f"{deployment.url}/projects/{PROJECT[1]}/", known
    server.kill()


def measure_pages(deployment: Deployment, _: Path) -> None:
    with served(deployment) as (_server, browser, site, known):
        _measure_lists(browser, site, known)


def measure_labelling(deployment: Deployment, _: Path) -> None:
    with served(deployment) as (_server, _browser, _site, known):
        team, round_id = [ApiUser(deployment, PROJECT[1], *each) for each in known["annotators"]], known["round"]
        report_times("submit and load the next", [label(team[0], round_id) for _ in range(100)])
        for annotators, cycles in ((team[1:11], 30), (team, 15)):
            start = time.perf_counter()
            with ThreadPoolExecutor(len(annotators)) as pool:
                runs = pool.map(lambda annotator, n=cycles: [label(annotator, round_id) for _ in range(n)], annotators)
                times = [seconds for run in runs for seconds in run]
            report_times(f"the same with {len(annotators)} clients", times)
            report("  labels a second", f"{len(times) / (time.perf_counter() - start):8.1f}")


def _measure_lists(browser: requests.Session, site: str, known: dict[str, object]) -> None:
    filters = [f"after={known['middle']}", f"model={known['model']}&min_turns=3"]
    filters += [f"programming_language={name}" for name in ("Python", "Rust")]
    searches = [f"query={words}" for words in (*PLANTED, "the", "->")]
    for path in ["", "sources/", "sessions/", "conversations/", *(f"conversations/?{q}" for q in filters + searches)]:
        time_page(browser, site, path)


def label(annotator: ApiUser, round_id: int) -> float:
    """The time to fetch a session, rendered, and to submit a mark on it. A failed request ends the benchmark."""
    start = time.perf_counter()
    session = annotator.call("POST", f"rounds/{round_id}/next/", {})
    answer = [{"turn": session["turns"][-1], "marks": [{"code": "repetitive_response"}]}]
    annotator.call("POST", f"assignments/{session['id']}/submit/", {"revision": session["revision"], "answer": answer})
    return time.perf_counter() - start


def measure_labelling_during_import(deployment: Deployment, corpus: Path) -> None:
    with corpus.open("rb") as lines:
        renamed = b"".join(re.sub(rb'(_hash": ?")', rb"\1again-", line, count=1) for line in islice(lines, 30_000))
    with served(deployment) as (_server, _browser, _site, known):
        owner, annotator = (
            ApiUser(deployment, PROJECT[1], *each) for each in (known["owner"], known["annotators"][-1])
        )
        source = owner.call("POST", "sources/", files={"files": ("again.jsonl", renamed)})
        started = owner.call("POST", f"sources/{source['id']}/import/", {})
        job = f"jobs/{started['id']}/"
        wait_for(lambda: owner.call("GET", job)["total"], "the import")
        times: list[float] = []
        while len(times) < 2 or (len(times) < 200 and owner.call("GET", job)["state"] == "running"):
            times.append(label(annotator, known["round"]))
        report_times("labelling during an import", times)
