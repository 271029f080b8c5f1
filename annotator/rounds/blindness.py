"""Who may see whose labels. Everything that shows ratings or marks fetches them through here.

A `viewer` of None is a command, which sees everything.
"""

from django.db.models import Q, QuerySet

from annotator.models import Assignment, Mark, Round, RoundRater, RoundSession
from smellsort.errors import RefusedError
from workspace.models import Member, Project


def blind_rounds(member: Member) -> QuerySet[Round]:
    """The open rounds in which the member rates and has not finished."""
    unfinished = RoundRater.objects.filter(rater=member, finished_at=None)
    return Round.objects.filter(closed_at=None, pk__in=unfinished.values("round_id"))


def hidden_rounds(member: Member) -> QuerySet[Round]:
    """Their blind rounds, and the others on turns that they can still rate there.

    Closed open coding is not among those others, since its notes become cards that everyone reads.
    """
    blind = list(blind_rounds(member).values_list("pk", flat=True))
    if not blind:
        return Round.objects.none()
    others = Round.objects.filter(Q(version__isnull=False) | Q(closed_at=None), project=member.project_id)
    hidden = set(blind)
    if candidates := list(others.exclude(pk__in=blind).values_list("pk", flat=True)):
        to_rate = RoundSession.objects.filter(round__in=blind, locked_at=None, excluded_reason="")
        sharing = RoundSession.objects.filter(_shares_turns(to_rate), round__in=candidates)
        hidden.update(sharing.values_list("round", flat=True).distinct())
    return Round.objects.filter(pk__in=hidden)


def _shares_turns(items: QuerySet[RoundSession]) -> Q:
    """Current sessions never overlap. An imported or outdated one may overlap any other of its conversation."""
    outdated = items.filter(session__is_current=False)
    return (
        Q(session__in=items.values("session"))
        | Q(session__conversation__in=outdated.values("session__conversation"))
        | Q(session__conversation__in=items.values("session__conversation"), session__is_current=False)
    )


def readable_rounds(project: Project, viewer: Member | None) -> QuerySet[Round]:
    """The rounds in which the viewer may see everyone's labels, and whatever is computed from them."""
    if viewer is None:
        return project.rounds.all()
    if not viewer.is_expert or viewer.project_id != project.pk:
        return project.rounds.none()
    return project.rounds.exclude(pk__in=hidden_rounds(viewer).values("pk"))


def may_read(viewer: Member | None, round: Round) -> bool:
    return readable_rounds(round.project, viewer).filter(pk=round.pk).exists()


def require_sight(viewer: Member | None, round: Round) -> None:
    """For pages and actions that an expert may know of, but not use yet."""
    if not may_read(viewer, round):
        raise RefusedError(
            f"You rate in “{round}”, or in another round on its turns, so its labels are hidden from you until you "
            "finish that round."
        )


def could_see_labels(member: Member, round: Round) -> bool:
    """Whether one who is about to rate in the round has been free to read what others gave its turns."""
    if not member.is_expert:
        return False
    labelled = RoundSession.objects.filter(_shares_turns(round.items.all()), round__version__isnull=False)
    return Assignment.objects.filter(item__in=labelled, state=Assignment.State.SUBMITTED).exclude(rater=member).exists()


def sighted_raters(round: Round) -> int:
    """How many of those for whom that was so have submitted work."""
    working = Assignment.objects.filter(item__round=round, state=Assignment.State.SUBMITTED).values("rater")
    return round.raters.filter(could_see_labels=True, rater__in=working).count()


def visible_marks(project: Project, viewer: Member | None) -> QuerySet[Mark]:
    """The viewer's own marks and those of their readable rounds. Sessions that a round excluded are left out."""
    allowed = Q(rating__assignment__item__round__in=readable_rounds(project, viewer))
    if viewer and viewer.project_id == project.pk:
        allowed |= Q(rating__assignment__rater=viewer)
    return Mark.objects.filter(allowed, rating__assignment__item__excluded_reason="")
