"""Latency of pages and of labelling, over HTTP."""

import re
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from urllib.parse import urljoin

import requests

from benchmarks.speed.commands import PROJECT, report
from benchmarks.speed.corpus import PLANTED
from tests.deployment import ApiUser, Deployment, wait_for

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
}}))
"""


def seconds_of(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def report_times(name: str, times: list[float]) -> None:
    p50, p95 = statistics.median(times), statistics.quantiles(times, n=20, method="inclusive")[-1]
    report(name, f"p50 {p50 * 1e3:6.1f} ms  p95 {p95 * 1e3:6.1f} ms  first {times[0] * 1e3:6.1f} ms  n={len(times)}")


def measure_server(deployment: Deployment, corpus: Path) -> None:
    (owner,) = deployment.enrol(PROJECT[1], "owner")
    annotators = deployment.enrol(PROJECT[1], "annotator", 10)
    known = deployment.python(SIGN_IN.format(member=owner.member_id))
    start = time.perf_counter()
    server = deployment.serve()
    wait_for(lambda: requests.get(f"{deployment.url}/healthz", timeout=60).ok, "the server")
    report("serve, until /healthz answers", f"{time.perf_counter() - start:8.2f} s")

    sample = owner.call("POST", "samples/", {"name": "large", "size": 3000})
    raters = [person.member_id for person in (*annotators, owner)]
    design = {"name": "main", "version": known["version"], "sample": sample["id"], "raters": raters}
    round_id = owner.call("POST", "rounds/", design)["id"]
    browser = requests.Session()
    browser.cookies.update(known["cookies"])
    site = f"{deployment.url}/projects/{PROJECT[1]}/"
    _measure_lists(browser, site, known)
    script_bytes = _script_bytes(browser, f"{site}rounds/{round_id}/read/")
    report("JavaScript on the labelling page", f"{script_bytes:,} bytes")
    _measure_labelling(owner, annotators, round_id, corpus)
    server.kill()


def _measure_lists(browser: requests.Session, site: str, known: dict[str, object]) -> None:
    filters = [f"after={known['middle']}", f"model={known['model']}&min_turns=3"]
    filters += [f"programming_language={name}" for name in ("Python", "Rust")]
    searches = [f"query={words}" for words in (*PLANTED, "the", "->")]
    for path in ["", "sources/", "sessions/", "conversations/", *(f"conversations/?{q}" for q in filters + searches)]:
        times = [seconds_of(lambda url=site + path: browser.get(url).raise_for_status()) for _ in range(20)]
        report_times(path or "overview", times)


def _script_bytes(browser: requests.Session, page: str) -> int:
    """Uncompressed, with every module that the page's scripts import."""
    waiting = [urljoin(page, source) for source in re.findall(r'<script[^>]* src="([^"]+)"', browser.get(page).text)]
    sizes: dict[str, int] = {}
    while waiting:
        if (url := waiting.pop()) not in sizes:
            script = browser.get(url)
            sizes[url] = len(script.content)
            waiting += [urljoin(url, name) for name in re.findall(r'(?:from|import) "(\.[^"]+)"', script.text)]
    return sum(sizes.values())


def _label(annotator: ApiUser, round_id: int) -> float:
    """The time to fetch a session, rendered, and to submit a mark on it. A failed request ends the benchmark."""
    start = time.perf_counter()
    session = annotator.call("POST", f"rounds/{round_id}/next/", {})
    answer = [{"turn": session["turns"][-1], "marks": [{"code": "repetitive_response"}]}]
    annotator.call("POST", f"assignments/{session['id']}/submit/", {"revision": session["revision"], "answer": answer})
    return time.perf_counter() - start


def _measure_labelling(owner: ApiUser, annotators: list[ApiUser], round_id: int, corpus: Path) -> None:
    report_times("submit and load the next", [_label(annotators[0], round_id) for _ in range(100)])
    with ThreadPoolExecutor(len(annotators)) as pool:
        runs = pool.map(lambda annotator: [_label(annotator, round_id) for _ in range(30)], annotators)
        report_times("the same with 10 clients", [seconds for run in runs for seconds in run])

    with corpus.open("rb") as lines:
        renamed = b"".join(re.sub(rb'(_hash": ?")', rb"\1again-", line, count=1) for line in islice(lines, 30_000))
    source = owner.call("POST", "sources/", files={"files": ("again.jsonl", renamed)})
    started = owner.call("POST", f"sources/{source['id']}/import/", {})
    job = f"jobs/{started['id']}/"
    wait_for(lambda: owner.call("GET", job)["total"], "the import")
    times: list[float] = []
    while len(times) < 2 or (len(times) < 400 and owner.call("GET", job)["state"] == "running"):
        times.append(_label(annotators[1], round_id))
    report_times("the same for one client during an import", times)
