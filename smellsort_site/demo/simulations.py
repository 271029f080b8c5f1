"""Runs of the feedback track in which a script plays every role, and an audit of its judge. Nothing is sent."""

import json
import tomllib
from dataclasses import replace
from importlib.resources import files
from typing import Any

from django.db import transaction

from ingest.audits.actions import finish
from ingest.explore.indexing import request_indexing
from simulation.audits import actions as audits
from simulation.models import Run
from simulation.runs import transcripts
from simulation.runs.actions import create_run
from simulation.runs.settings import Settings
from simulation.tasks.actions import store_tasks
from simulation.tasks.reading import STARTER, read_tasks
from simulation.tasks.task import Task
from simulation.tracks.attempt import Stage
from simulation.tracks.registry import play
from smellsort.detection import load_detector
from smellsort.ince import Options
from smellsort.llm import ModelClient, Reply
from smellsort.llm.budget import prompt_tokens
from smellsort.llm.connection import Connection
from smellsort.llm.endpoints import Endpoint
from smellsort.version import __version__
from smellsort_site.demo.cast import Cast

# The script gives the same code with InCE as without, so that the demo shows no gain that nobody measured.
_ARMS = (("scripted-heron", False), ("scripted-wren", False), ("scripted-wren", True))
_LEVEL = "intermediate"
_SETTINGS = Settings("feedback", judge="scripted-judge", user="scripted-user", levels=(_LEVEL,), max_turns=3)


class _Script(Connection):
    """Answers for one task, in place of an endpoint."""

    def __init__(self, task: Task, lines: dict[str, Any]) -> None:
        super().__init__(Endpoint("script", "", ""))
        self.task, self.lines, self.is_right, self.complaints = task, lines, False, 0

    def send(self, request: dict[str, Any]) -> tuple[dict[str, Any], Reply]:
        name, messages = request["model"], request["messages"]
        if name == _SETTINGS.user:
            text, self.complaints = self.lines["complaint"], self.complaints + 1
        elif name == _SETTINGS.judge:
            text = json.dumps(self._verdict())
        elif "schema" in request:
            text = json.dumps(self._reading(messages[-1]["content"]))
        else:
            self.is_right = self.complaints >= self.lines["slips"][name]
            text = f"```python\n{(self.task.reference if self.is_right else self.task.wrong).strip()}\n```"
        return request, Reply(text, name, "stop", prompt_tokens(messages), len(text) // 4)

    def _verdict(self) -> dict[str, Any]:
        passes = self.is_right or self.lines.get("is_missed", False)
        met = {f"item_{number}_met": is_met for number, is_met in enumerate(_met(self.task, self.lines, passes), 1)}
        return met | {"lacking": "" if passes else self.lines["complaint"], "score": 9 if passes else 5}

    def _reading(self, material: str) -> dict[str, Any]:
        """It serves as InCE's audit and as its review, which each take their own keys from it."""
        said = self.lines["complaint"]
        rule = {"quote": said, "text": said, "kind": "must", "lasting": True, "priority": "normal", "replaces": []}
        nothing: dict[str, Any] = {
            key: [] for key in ("withdrawals", "conflicts", "checklist", "may_change", "breaches")
        }
        return nothing | {"smell": "none", "question": "", "statements": [rule] * (material.count(said) == 1)}


def _met(task: Task, lines: dict[str, Any], is_right: bool) -> list[bool]:
    return [is_right or number != lines["unmet"] for number in range(1, len(task.checklist) + 1)]


@transaction.atomic
def compare_and_audit(cast: Cast) -> None:
    script = tomllib.loads((files(__package__) / "script.toml").read_text(encoding="utf-8"))
    starter, detector, runs = read_tasks(STARTER), load_detector("rules"), []
    found = replace(starter, name="five starter tasks", tasks={key: starter.tasks[key] for key in script})
    file = store_tasks(project=cast.project, actor=cast.expert, found=found)
    for model, ince in _ARMS:
        roles = _SETTINGS.cast(model, ince=ince)
        models = [{"role": role, "model": name, "address": "a model-written script"} for role, name in roles.items()]
        provenance = {"smellsort": __version__, "models": models, "sandbox": None, "prompts": []}
        runs.append(create_run(file, _SETTINGS, model, ince=ince, planned=len(script), provenance=provenance))
        for key, task in found.tasks.items():
            connection = _Script(task, script[key])
            clients = {role: ModelClient(connection, name) for role, name in roles.items()}
            stage = Stage(clients, Options() if ince else None, max_turns=_SETTINGS.max_turns)
            attempt = play(_SETTINGS.track, task, _LEVEL, stage)
            transcripts.store(runs[-1], attempt, transcripts.prepare(attempt, detector))
    request_indexing(project=cast.project)
    _audit(cast, runs, found.tasks, script)


def _audit(cast: Cast, runs: list[Run], tasks: dict[str, Task], script: dict[str, Any]) -> None:
    design = {"name": "Check of the scripted judge", "auditors": cast.pair, "seed": 1}
    audit = audits.create_audit(actor=cast.expert, runs=runs, **design)
    items = list(audit.items.select_related("outcome__task", "outcome__run"))
    for auditor in audit.auditors.all():
        for item in items:
            key = item.outcome.task.key
            is_right = item.turn > script[key]["slips"][item.outcome.run.model]
            audits.answer(
                auditor=auditor, item=item, met=_met(tasks[key], script[key], is_right), is_acceptable=is_right
            )
        finish(auditor=auditor)
