"""A large round with two raters: its queue, its figures and its export; and labelling while large work begins."""

import csv
import re
import shutil
import threading
from pathlib import Path
from typing import Any

from benchmarks.speed.commands import PROJECT, measure_command, report
from benchmarks.speed.pages import enrol_team, label, report_times, seconds_of, served, time_page
from tests.deployment import ApiUser, Deployment, Process

SESSIONS = 19_400
# Labels are written straight to the tables, since submitting them one by one would take a quarter of an hour.
FILL = """
import json, random
from django.db import transaction
from django.utils import timezone
from annotator.models import Assignment, Mark, Rating
from annotator.rounds.actions import create_round
from ingest.models import Turn
from taxonomy.versions.actions import ensure_current_version
from workspace.models import Project
project, chance, now = Project.objects.get(), random.Random(1), timezone.now()
sessions = list(project.sessions.filter(is_current=True).order_by("-turn_count", "pk")[:{size}])
turns = {{(chat, number): pk for chat, number, pk in Turn.objects.values_list("conversation", "number", "pk")}}
with transaction.atomic():
    raters, version = project.members.filter(role="annotator")[:2], ensure_current_version(project=project)
    round = create_round(project=project, actor=None, name={name!r}, raters=raters, version=version, sessions=sessions)
    work, ratings, marks, truths = Assignment.objects.filter(item__round=round), [], [], {{}}
    for pk, chat, numbers in work.values_list("pk", "item__session__conversation", "item__session__turn_numbers"):
        for turn in (turns[chat, number] for number in numbers):
            ratings.append(Rating(assignment_id=pk, turn_id=turn, covered_keys=round.code_keys))
            own = chance.choice(round.code_keys) if chance.random() < 0.2 else ""
            if code := truths.setdefault(turn, own) if chance.random() < 0.7 else own:
                marks.append(Mark(rating=ratings[-1], code_key=code, note="As the rule says."))
    Rating.objects.bulk_create(ratings, batch_size=5000)
    Mark.objects.bulk_create(marks, batch_size=5000)
    work.update(state="submitted", submitted_at=now, taken_at=now, revision=1)
    round.items.update(locked_at=now)
print(json.dumps([round.pk, len(sessions), len(ratings)]))
"""
LABELS = """
import json
from ingest.models import Turn
print(json.dumps(list(Turn.objects.values_list("conversation__key", "number")[:20000])))
"""


def measure_round(deployment: Deployment, _: Path) -> None:
    enrol_team(deployment)
    rounds = {}
    for name, size in (("tenth", SESSIONS // 10), ("large", SESSIONS)):
        rounds[name], sessions, ratings = deployment.python(FILL.format(name=name, size=size))
        report(f"the round “{name}”", f"{sessions:,} sessions, {ratings:,} ratings")
    with served(deployment) as (server, browser, site, _):
        time_page(browser, site, "conversations/")
        for name, pk in rounds.items():
            for path in (f"agreement/?round={pk}", f"prevalence/?round={pk}", f"adjudication/{pk}/"):
                # So that no page's first time gains from the page before it.
                shutil.rmtree(deployment.home / "cache", ignore_errors=True)
                time_page(browser, site, path, times=4, name=f"{path.split('/')[0]}, {name}")
        time_page(browser, site, "adjudication/", times=4)
        report("peak memory of a server process", f"{_peak_megabytes(server):.0f} MB")
    measure_command(deployment, "export", *PROJECT, "--round", "large", "--out", "large-release")


def _peak_megabytes(server: Process) -> float:
    statuses = (Path(f"/proc/{pid}/status").read_text() for pid in (server.popen.pid, *server.children()))
    return max(int(peak) for status in statuses for peak in re.findall(r"VmHWM:\s+(\d+)", status)) * 1024 / 1e6


def measure_interference(deployment: Deployment, _: Path) -> None:
    file = deployment.folder / "labels.csv"
    with file.open("w", newline="") as table:
        rows = ([*turn, rater, "__none__"] for turn in deployment.python(LABELS) for rater in "ab")
        csv.writer(table).writerows([["conversation_id", "turn", "annotator", "label"], *rows])
    with served(deployment) as (_server, _browser, _site, known):
        owner = ApiUser(deployment, PROJECT[1], *known["owner"])
        annotator = ApiUser(deployment, PROJECT[1], *known["annotators"][2])
        sample = owner.call("POST", "samples/", {"name": "larger", "size": min(20_000, known["multi_turn"])})
        raters = [member for member, _ in known["annotators"][:2]]
        design = {"name": "larger", "version": known["version"], "sample": sample["id"], "raters": raters}
        upload = {"files": {"file": ("labels.csv", file.read_bytes())}, "data": {"round": "uploaded"}}
        requests: dict[str, tuple[str, dict[str, Any]]] = {
            f"a round of {sample['size']:,} starts": ("rounds/", {"body": design}),
            "40,000 labels are uploaded": ("rounds/import/", upload),
        }
        for name, (path, options) in requests.items():
            work = threading.Thread(target=owner.call, args=["POST", path], kwargs=options)
            times, waited = [], seconds_of(work.start)
            while len(times) < 2 or work.is_alive():
                times.append(label(annotator, known["round"]))
                waited += times[-1] + seconds_of(lambda work=work: work.join(0.1))
            report_times(f"labelling while {name}", times)
            report("  the longest wait, and the whole work", f"{max(times):8.2f} s {waited:8.2f} s")
