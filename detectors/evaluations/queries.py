from collections.abc import Iterable

from django.db.models import QuerySet

from corpus.releases.gold import gold_sessions
from corpus.releases.queries import visible_releases
from detectors.models import Evaluation, Mistake
from smellsort.detection.gold import GoldSession, family_of
from smellsort.errors import RefusedError
from workspace.models import Event, Member, Project

TEST_USED = "detector.test_split_used"


def evaluations(member: Member) -> QuerySet[Evaluation]:
    """Scores and errors give labels away, so they are hidden from those who still rate the release's rounds blind."""
    rows = member.project.evaluations.filter(release__in=visible_releases(member))
    rows = rows.select_related("release", "trained_model", "job", "tuned")
    return rows.defer("answers", "trained_model__content", "tuned__answers", "tuned__codebook")


def rivals(member: Member, evaluation: Evaluation) -> QuerySet[Evaluation]:
    """Those that it can be compared with."""
    others = evaluations(member).filter(release=evaluation.release, finished_at__isnull=False)
    return others.exclude(pk=evaluation.pk).order_by("-pk")


def mistakes(evaluation: Evaluation, *, code: str = "", kind: str = "") -> QuerySet[Mistake]:
    wanted = {name: value for name, value in (("code", code), ("kind", kind)) if value}
    return evaluation.mistakes.filter(**wanted).select_related("turn__conversation")


def gold_for(evaluation: Evaluation) -> list[GoldSession]:
    gold = [each for each in gold_sessions(evaluation.release) if evaluation.split in ("all", each.split)]
    if gold and evaluation.tuning_number:
        return without_examples(gold, [evaluation])
    if not gold:
        part = evaluation.get_split_display().lower()
        raise RefusedError(f"There is no settled turn in {part} of “{evaluation.release}”. Try the whole release.")
    return gold


def without_examples(gold: list[GoldSession], versions: Iterable[Evaluation]) -> list[GoldSession]:
    """A judge that was shown a turn with its answer cannot be scored on that conversation."""
    shown = {family_of(key) for version in versions for key in version.profile.get("trained_on", ())}
    if rest := [each for each in gold if each.family not in shown]:
        return rest
    raise RefusedError("Every conversation of the validation split is an example now, so none is left to score.")


def uses_of_test_split(project: Project) -> int:
    """How often a test split was scored. A chat stays on its side in later releases, so all of them count.

    Deleting an evaluation does not undo the use, so the audit trail keeps the count.
    """
    unrecorded = project.evaluations.exclude(split="validation").exclude(finished_at=None)
    unrecorded = unrecorded.exclude(result__has_key="test_use")
    return Event.objects.filter(project=project, action=TEST_USED).count() + unrecorded.count()
