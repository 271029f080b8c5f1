"""Builds the demo through the same actions that the pages call."""

from typing import Any

from django.db import transaction

from annotator.models import Round
from annotator.rounds.cards import make_cards
from corpus.models import Release
from corpus.releases.actions import start_archiving, start_release
from corpus.releases.queries import releases
from detectors.evaluations.actions import start_evaluation
from detectors.models import Evaluation, Run
from detectors.runs.actions import start_run
from ingest.explore.filters import Filters
from ingest.samples.actions import draw_sample
from smellsort_site.demo import DESCRIPTION, rounds, sessions, simulations, sorts
from smellsort_site.demo.cast import Cast, make_cast
from workspace.jobs.foreground import run_in_foreground
from workspace.models import Project
from workspace.projects.actions import create_project

NAME = "demo"
_UNFINISHED = "The demo is being added. If that was cut short, `smellsort demo` finishes it."
_STUDY_SIZE = 24
_LEFT_TO_LABEL = ("agent-invoice-discount", "agent-signup-form", "fetch-with-retries", "shopping-list")


def add_demo() -> Project | None:
    """None if a project of that name is there already, which is then left as it is.

    Jobs commit as they go, so this cannot be one transaction. Instead, a second run goes on where a first one stopped.
    """
    project = Project.objects.filter(name=NAME).first() or create_project(user=None, name=NAME, description=_UNFINISHED)
    if project.description != _UNFINISHED:
        return None
    cast = make_cast(project)
    sessions.import_and_split(cast)
    round = project.rounds.filter(name=rounds.BLIND_ROUND).first() or _label(cast)
    _run_detector(cast, _release(cast, round))
    if not project.simulation_runs.exists():
        simulations.compare_and_audit(cast)
    project.description = DESCRIPTION
    project.save(update_fields=["description"])
    return project


@transaction.atomic
def _label(cast: Cast) -> Round:
    sessions.audit_split(cast)
    sessions.correct_split(cast)
    own: dict[str, Any] = {"project": cast.project, "actor": cast.expert}
    listed = list(cast.project.conversations.filter(key__in=_LEFT_TO_LABEL).values_list("pk", flat=True))
    rest = draw_sample(**own, name="Left to label", filters=Filters(within=listed))
    # Some sessions stay out of every round, for a targeted sample to draw.
    sample = draw_sample(**own, name="Study sample", size=_STUDY_SIZE, leave_out=[rest])
    rounds.pilot(cast, sample)
    deck = make_cards(actor=cast.expert, round=rounds.code_openly(cast, sample), name="Notes from open coding")
    sorts.sort_deck(cast, deck)
    version = sorts.reconcile(cast, deck)
    rounds.leave_to_label(cast, rest, version)
    sorts.leave_to_sort(cast, deck)
    # Pages open on the newest round, so the finished one comes last.
    round = rounds.label_blindly(cast, sample, version)
    rounds.adjudicate(cast, round)
    return round


def _release(cast: Cast, round: Round) -> Release:
    project, actor = cast.project, cast.expert
    if not releases(project).exists():
        run_in_foreground(
            start_release(project=project, actor=actor, rounds=[round], name="Example", in_foreground=True)
        )
    release = releases(project).get()
    start_archiving(actor=actor, release=release)
    return release


def _run_detector(cast: Cast, release: Release) -> None:
    run = Run(project=cast.project)
    evaluation = Evaluation(project=cast.project, release=release, split="all")
    start_run(actor=cast.expert, run=run, in_foreground=True)
    start_evaluation(actor=cast.expert, evaluation=evaluation, in_foreground=True)
    for job in filter(None, (run.job, evaluation.job)):
        run_in_foreground(job)
