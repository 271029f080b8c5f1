"""Who may see whose labels."""

from django.db.models import Q, QuerySet

from annotator.models import Assignment, Round, RoundRater, RoundSession
from ingest.models import Conversation
from smellsort.errors import RefusedError
from workspace.models import Member, Project

Viewer = Member | None
# A command, or a job whose starter's sight was checked, sees everything. So does an action whose actor is None.
OPERATOR: Viewer = None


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


def readable_rounds(project: Project, viewer: Viewer) -> QuerySet[Round]:
    """The rounds in which the viewer may see everyone's labels, and whatever is computed from them."""
    if viewer is None:
        return project.rounds.all()
    if not viewer.is_expert or viewer.project_id != project.pk:
        return project.rounds.none()
    return project.rounds.exclude(pk__in=hidden_rounds(viewer).values("pk"))


def may_read(viewer: Viewer, round: Round) -> bool:
    return viewer is OPERATOR or readable_rounds(round.project, viewer).filter(pk=round.pk).exists()


def require_sight(viewer: Viewer, round: Round) -> None:
    if viewer and not may_read(viewer, round):
        raise RefusedError(f"The labels of “{round}” are hidden from you{hidden_until(viewer)}.")


def has_yet_to_rate(member: Member, conversation: Conversation) -> bool:
    """True if anything that others said of this chat could still sway the member's own rating of it."""
    latest = conversation.replaced_by_id or conversation.pk
    readings = Q(session__conversation=latest) | Q(session__conversation__replaced_by=latest)
    return RoundSession.objects.filter(
        readings, round__in=blind_rounds(member), locked_at=None, excluded_reason=""
    ).exists()


def hidden_notice(member: Member, rounds: QuerySet[Round]) -> str:
    """A sentence on those of the rounds whose labels the member may not read, if there are any."""
    hidden = rounds.exclude(pk__in=readable_rounds(member.project, member).values("pk"))
    names = ", ".join(f"“{round}”" for round in hidden)
    return names and f"The labels of {names} are hidden from you{hidden_until(member)}."


def hidden_until(member: Member) -> str:
    """The end of a sentence which says that something is hidden from the member."""
    if not member.is_expert:
        return ", as only experts read other raters' labels"
    names = ", ".join(f"“{round}”" for round in blind_rounds(member).order_by("pk"))
    return f" until you finish your own rating of the same turns, in {names}"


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


def labelling_rounds(project: Project) -> QuerySet[Round]:
    """The rounds that have agreement and adjudication: neither open coding nor calibration. The oldest first."""
    return project.rounds.filter(version__isnull=False, is_calibration=False).select_related("version").order_by("pk")


def rounds_in_sight(member: Member) -> QuerySet[Round]:
    return labelling_rounds(member.project).filter(pk__in=readable_rounds(member.project, member).values("pk"))
