from django.db.models import QuerySet

from corpus.models import Release
from corpus.releases.queries import releases, visible_releases
from detectors.models import Evaluation, TrainedModel
from smellsort.errors import InputError, RefusedError
from workspace.models import Member, Project


def trained_models(member: Member) -> QuerySet[TrainedModel]:
    """A model tells of its release's labels, so it is hidden from those who still rate them blind."""
    rows = member.project.trained_models.filter(release__in=visible_releases(member))
    return rows.select_related("release", "job").defer("content", "release__manifest_json")


def usable_models(member: Member) -> QuerySet[TrainedModel]:
    return trained_models(member).filter(trained_at__isnull=False).order_by("-pk")


def release_named(project: Project, name: str | None) -> Release:
    """The newest, if no name is given."""
    found = releases(project).order_by("-pk")
    if not found:
        raise RefusedError(f"“{project.name}” has no release. `smellsort export` freezes one.")
    if release := next((each for each in found if name in (None, each.name)), None):
        return release
    raise InputError(f"There is no release named “{name}”. The releases are: {', '.join(map(str, found))}.")


def model_named(project: Project, name: str | None) -> TrainedModel:
    """The newest, if no name is given."""
    found = project.trained_models.filter(trained_at__isnull=False).defer("content").order_by("-pk")
    if not found:
        raise RefusedError(f"“{project.name}” has no trained model. `smellsort train` fits one.")
    if model := next((each for each in found if name in (None, each.name)), None):
        return model
    raise InputError(f"There is no trained model named “{name}”. The models are: {', '.join(map(str, found))}.")


def tuning_versions(member: Member) -> QuerySet[Evaluation]:
    """The newest first. They tell of a release's labels, so they are hidden with it."""
    rows = member.project.evaluations.filter(tuning_number__isnull=False, release__in=visible_releases(member))
    return rows.select_related("release", "job").defer("release__manifest_json").order_by("-tuning_number")
