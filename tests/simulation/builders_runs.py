"""A scripted cast for whole runs. The model `good` always adds, `weak` subtracts until it is told, and `bad` always."""

import io
import json
import re

from simulation.runs.actions import launch_runs
from simulation.runs.planning import plan_launch
from simulation.runs.settings import Settings
from simulation.tasks.reading import read_uploaded_tasks
from tests.simulation.builders_tasks import ADD, SUBTRACT, verdict
from tests.smellsort.ince.test_wrapper import BOTH, QUIET, extraction, statement
from workspace.endpoints.plans import Cap
from workspace.jobs.workers import run_unclaimed_jobs

COMPLAINT = "That subtracts. Always add, and keep it short."


def cast(request):
    last = request.messages[-1]["content"]
    is_right = "a + b" in last.rpartition("<assistant>")[2]
    if request.schema == "Verdict":
        return verdict(True, is_right)
    if request.schema == "Reading":
        return {"questions": [], "missed": [] if is_right else [1]}
    if request.schema in ("Extraction", BOTH) and COMPLAINT in last.rpartition("<new_message>")[2]:
        return QUIET[BOTH] | extraction(statement("Always add", text="Add the numbers", priority="high", replaces=[1]))
    if request.schema in ("Extraction", BOTH) and (opening := re.search(r"<new_message>\n(Write a function)", last)):
        return QUIET[BOTH] | extraction(statement(opening[1], text="Be one function"))
    if request.schema:
        return (QUIET | {"Rating": {"rating": 4}})[request.schema]
    if "<points>" in last:
        return COMPLAINT
    return ADD if request.model == "good" or (request.model == "weak" and COMPLAINT in last) else SUBTRACT


def make_runs(team, records, *models, arm="baseline", **settings):
    """Needs the `endpoint` fixture."""
    found = read_uploaded_tasks(io.BytesIO(json.dumps(records).encode()), "tasks.json")
    launch = plan_launch(found, models, arm, Settings.of({"judge": "judge", "user": "user"} | settings))
    runs = launch_runs(actor=team.owner, launch=launch, cap=Cap())
    run_unclaimed_jobs()
    return runs
