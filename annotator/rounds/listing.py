"""The lists on the rounds' pages and routes."""

from django.db.models import Count, OuterRef, Prefetch, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from annotator.models import Assignment, Round, RoundSession
from annotator.rounds.progress import short_of_raters
from annotator.rounds.queries import own_assignments, rounds_for
from workspace.models import Member

SESSION_VIEWS = {"all": "All", "skipped": "Skipped", "short": "Short of raters", "excluded": "Excluded"}


def rounds_with_counts(member: Member) -> QuerySet[Round]:
    """Experts get everyone's counts, and annotators their own."""
    assignments = Assignment.objects.all() if member.is_expert else own_assignments(member)
    inside = assignments.filter(item__round=OuterRef("pk"), item__excluded_reason="").values("item__round")

    def count(*states: str) -> Coalesce:
        return Coalesce(Subquery(inside.filter(state__in=states).annotate(n=Count("pk")).values("n")), 0)

    return rounds_for(member).annotate(submitted=count(Assignment.State.SUBMITTED), assigned=count(*Assignment.HOLDING))


def round_sessions(round: Round, view: str = "all") -> QuerySet[RoundSession]:
    assignments = Assignment.objects.select_related("rater").defer("draft").order_by("rater__name")
    items = round.items.select_related("session__conversation", "replaces__session")
    items = items.defer("gold", "session__conversation__system").prefetch_related(Prefetch("assignments", assignments))
    skips = Assignment.objects.filter(item__round=round, state=Assignment.State.SKIPPED)
    match view:
        case "skipped":
            return items.filter(excluded_reason="", pk__in=skips.values("item"))
        case "short":
            return items.filter(pk__in=short_of_raters(round).values("pk"))
        case "excluded":
            return items.exclude(excluded_reason="")
    return items


def opened_sessions(member: Member, round: Round) -> QuerySet[Assignment]:
    opened = own_assignments(member).filter(item__round=round).exclude(state=Assignment.State.OPEN, taken_at=None)
    return opened.select_related("item__session").annotate(
        mark_count=Count("ratings__marks"), doubts=Count("ratings", filter=Q(ratings__in_doubt=True), distinct=True)
    )
