"""A run's raw material, which names the arm and the verdict of every task."""

from django.http import HttpResponseBase

from simulation.models import Run
from simulation.runs.queries import hidden_outcomes, outcomes_of
from smellsort.errors import RefusedError
from smellsort.tables import csv_bytes
from workspace.endpoints.queries import reply_lines
from workspace.models import Member
from workspace.web.downloads import download

FILES = ("outcomes.csv", "replies.jsonl")
_HEADERS = ["task", "level", "domain", "state", "turns", "tests_passed", "tests", "tokens", "session_id", "note"]


def run_file(member: Member, run: Run, name: str) -> HttpResponseBase:
    jobs = list(run.jobs.all())
    # A job's replies cover every run that was started with it.
    if hidden_outcomes(member).filter(run__jobs__in=jobs).exists():
        raise RefusedError("You are auditing this run's judge, so its details are hidden from you until you finish.")
    if name == "replies.jsonl":
        return download(reply_lines(jobs), f"run-{run.pk}-{name}")
    rows = [
        [
            *(each.task.key, each.level, each.task.domain, each.state, each.turns, each.tests_passed, len(each.tests)),
            *(each.spent, each.session.key if each.session else "", each.note),
        ]
        for each in outcomes_of(run).select_related("session")
    ]
    return download(csv_bytes(_HEADERS, rows), f"run-{run.pk}-{name}")
