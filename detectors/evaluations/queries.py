from django.db.models import QuerySet

from corpus.releases.gold import gold_sessions
from corpus.releases.queries import visible_releases
from detectors.models import Evaluation, Mistake
from smellsort.detection.gold import GoldSession
from smellsort.errors import RefusedError
from workspace.models import Member


def evaluations(member: Member) -> QuerySet[Evaluation]:
    """Scores and errors give labels away, so they are hidden from those who still rate the release's rounds blind."""
    rows = member.project.evaluations.filter(release__in=visible_releases(member))
    return rows.select_related("release", "trained_model", "job").defer("answers", "trained_model__content")


def rivals(member: Member, evaluation: Evaluation) -> QuerySet[Evaluation]:
    """Those that it can be compared with."""
    others = evaluations(member).filter(release=evaluation.release, finished_at__isnull=False)
    return others.exclude(pk=evaluation.pk).order_by("-pk")


def mistakes(evaluation: Evaluation, *, code: str = "", kind: str = "") -> QuerySet[Mistake]:
    wanted = {name: value for name, value in (("code", code), ("kind", kind)) if value}
    return evaluation.mistakes.filter(**wanted).select_related("turn__conversation")


def gold_for(evaluation: Evaluation) -> list[GoldSession]:
    gold = [each for each in gold_sessions(evaluation.release) if evaluation.split in ("all", each.split)]
    if not gold:
        part = evaluation.get_split_display().lower()
        raise RefusedError(f"There is no settled turn in {part} of “{evaluation.release}”. Try the whole release.")
    return gold
