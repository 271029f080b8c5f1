"""Checks a request for runs, and says what it would send and cost, before anything is stored or sent."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from django.conf import settings as site

from simulation.runs.settings import ARMS, MOST_MODELS, Settings
from simulation.sandbox import Sandbox, find_sandbox
from simulation.tasks.reading import TaskSet
from simulation.tasks.task import Task
from simulation.tracks.attempt import ROLES
from simulation.tracks.registry import TRACKS
from smellsort.errors import InputError
from smellsort.llm import Estimate
from smellsort.llm.budget import prompt_tokens
from smellsort.plurals import counted
from smellsort.readers import Skip
from workspace.endpoints.plans import Plan, SentSource, make_plan

USUAL_REPLY_TOKENS = 600
_SHORT_ANSWER_TOKENS = 150
_INSTRUCTION_TOKENS = 300

Case = tuple[Task, str]


@dataclass(frozen=True)
class Launch:
    """`arms` has a model and whether InCE wraps it, for each run. The track cannot use the `unsuitable`."""

    found: TaskSet
    settings: Settings
    arms: list[tuple[str, bool]]
    plan: Plan
    sandbox: Sandbox | None
    unsuitable: list[Skip]


def plan_launch(found: TaskSet, models: Sequence[str], arm: str, asked: Settings) -> Launch:
    models = list(dict.fromkeys(model.strip() for model in models))
    if not 0 < len(models) <= MOST_MODELS:
        raise InputError(f"Name from 1 to {MOST_MODELS} models.")
    tasks = list(found.tasks.values())
    track = TRACKS[asked.track or ("direct" if any(task.tests for task in tasks) else "feedback")]
    settings = replace(asked, track=track.name, judge=asked.judge or models[0], user=asked.user or models[0])
    if not (cases := settings.cases(tasks)):
        suited = [each.name for each in TRACKS.values() if any(not each.lacks(task) for task in tasks)]
        raise InputError(
            f"No task in {found.name} has what the {track.name} track needs ({', '.join(track.needs)}) at the chosen "
            f"levels. The tracks that suit these tasks: {', '.join(suited) or 'none'}."
        )
    arms = list(product(models, ARMS[arm]))
    plan = plan_for(found, [(settings, model, ince, cases) for model, ince in arms])
    unsuitable = [
        Skip(f"task {task.id}", f"It has no {lacking[0]}, which the {track.name} track needs.", found.name)
        for task in tasks
        if (lacking := track.lacks(task))
    ]
    return Launch(found, settings, arms, plan, sandbox_for(settings), unsuitable)


def sandbox_for(settings: Settings) -> Sandbox | None:
    return find_sandbox(hidden=[site.HOME]) if TRACKS[settings.track].runs_code else None


def plan_for(found: TaskSet, work: Iterable[tuple[Settings, str, bool, list[Case]]]) -> Plan:
    roles: dict[tuple[str, str], None] = {}
    notes: dict[str, None] = {}
    estimate, tasks = Estimate(), set()
    for settings, model, ince, cases in work:
        cast = settings.cast(model, ince=ince)
        roles |= {(ROLES[role], reference): None for role, reference in cast.items()}
        estimate = sum((_estimate(settings, case, ince=ince) for case in cases), estimate)
        tasks |= {task.id for task, _ in cases}
        notes |= dict.fromkeys(_notes(settings, cast))
    return make_plan(
        what=f"{counted(len(tasks), 'task')} of “{found.name}” and the chats that follow",
        models=list(roles),
        sources=[SentSource(None, found.name, is_internal=not found.is_starter)],
        estimate=estimate,
        note=" ".join(notes),
    )


def _notes(settings: Settings, cast: dict[str, str]) -> Iterator[str]:
    if settings.track != "direct":
        yield f"It supposes that every task takes the full {counted(settings.max_turns, 'turn')}."
    if "agent" in cast:
        yield "InCE is counted with one repair a turn."
    if cast.get("judge") == cast["model"]:
        yield "A model is judging its own replies, which can flatter it."


def _estimate(settings: Settings, case: Case, *, ince: bool) -> Estimate:
    task, level = case
    reply = min(settings.reply_tokens or USUAL_REPLY_TOKENS, USUAL_REPLY_TOKENS)
    chat = prompt_tokens(task.dialogues[level])
    turns = 1 if settings.track == "direct" else settings.max_turns
    given = (len(task.dialogues[level]) - 1) // 2 if settings.track == "direct" or not level else 0
    total = Estimate(1, _INSTRUCTION_TOKENS + reply, _SHORT_ANSWER_TOKENS) * given * ince
    for _ in range(turns):
        writing = Estimate(1, chat, reply)
        reading = Estimate(1, _INSTRUCTION_TOKENS + chat + reply, _SHORT_ANSWER_TOKENS)
        total += writing + reading * (0 if settings.track == "direct" else 2)
        if ince:
            # One repair, the reading of the message, and a review of each of the two drafts.
            total += writing + Estimate(1, _INSTRUCTION_TOKENS + reply, _SHORT_ANSWER_TOKENS) * 3
        chat += reply + _SHORT_ANSWER_TOKENS
    return total
