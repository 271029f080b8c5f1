"""Who may see whose labels. Everything that shows ratings or marks fetches them through here.

A `viewer` of None is a command, which sees everything.
"""

from django.db.models import Q, QuerySet

from annotator.models import Mark, Rating, Round, RoundRater
from smellsort.errors import RefusedError
from workspace.models import Member, Project


def blind_rounds(member: Member) -> QuerySet[Round]:
    """The open rounds in which the member rates and has not finished."""
    unfinished = RoundRater.objects.filter(rater=member, finished_at=None)
    return Round.objects.filter(closed_at=None, pk__in=unfinished.values("round_id"))


def readable_rounds(project: Project, viewer: Member | None) -> QuerySet[Round]:
    """The rounds in which the viewer may see everyone's labels, and whatever is computed from them."""
    if viewer is None:
        return project.rounds.all()
    if not viewer.is_expert or viewer.project_id != project.pk:
        return project.rounds.none()
    return project.rounds.exclude(pk__in=blind_rounds(viewer).values("pk"))


def may_read(viewer: Member | None, round: Round) -> bool:
    return readable_rounds(round.project, viewer).filter(pk=round.pk).exists()


def require_sight(viewer: Member | None, round: Round) -> None:
    """For pages and actions that an expert may know of, but not use yet."""
    if not may_read(viewer, round):
        raise RefusedError(f"You rate in “{round}”, so its labels are hidden from you until you finish the round.")


def visible_ratings(project: Project, viewer: Member | None) -> QuerySet[Rating]:
    """The viewer's own ratings and those of their readable rounds. Sessions that a round excluded are left out."""
    return Rating.objects.filter(_visible("assignment", project, viewer))


def visible_marks(project: Project, viewer: Member | None) -> QuerySet[Mark]:
    return Mark.objects.filter(_visible("rating__assignment", project, viewer))


def _visible(assignment: str, project: Project, viewer: Member | None) -> Q:
    allowed = Q(**{f"{assignment}__item__round__in": readable_rounds(project, viewer)})
    if viewer and viewer.project_id == project.pk:
        allowed |= Q(**{f"{assignment}__rater": viewer})
    return allowed & Q(**{f"{assignment}__item__excluded_reason": ""})
