from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import Count, Q, QuerySet, Sum

from corpus.releases.queries import visible_releases
from detectors.models import Run, StoredFinding
from ingest.models import Conversation, Session
from ingest.sessions.queries import current_sessions
from smellsort import chat
from workspace.models import Member, Project

_AT_ONCE = 100


def runs(project: Project) -> QuerySet[Run]:
    related = project.detector_runs.select_related("sample", "source", "trained_model", "job", "version", "tuned")
    return related.defer("trained_model__content", "sample__reserves", "tuned__answers")


def visible_runs(member: Member) -> QuerySet[Run]:
    """A detector that learned from a release repeats its labels, so the run is hidden while the release is."""
    in_sight = visible_releases(member)
    return runs(member.project).filter(
        Q(trained_model=None) | Q(trained_model__release__in=in_sight),
        Q(examples_from=None) | Q(examples_from__in=in_sight),
    )


def finished_runs(member: Member) -> QuerySet[Run]:
    return visible_runs(member).filter(finished_at__isnull=False).order_by("-pk")


def sessions_of(run: Run) -> QuerySet[Session]:
    """Those that the run is to judge. Simulated chats count only when they are chosen."""
    if run.sample:
        return Session.objects.filter(draws__sample=run.sample, conversation__source__withdrawn_at=None)
    sessions = current_sessions(run.project)
    if run.source:
        return sessions.filter(conversation__in=Conversation.objects.brought_by(run.source.pk))
    return sessions.filter(conversation__source__is_simulated=False)


def with_text(pks: list[int]) -> Iterator[tuple[Session, chat.Session]]:
    for start in range(0, len(pks), _AT_ONCE):
        rows = Session.objects.filter(pk__in=pks[start : start + _AT_ONCE]).order_by("pk")
        yield from ((row, row.as_chat()) for row in rows.prefetch_related("conversation__turns"))


def findings(run: Run, *, code: str = "", doubts: bool = False) -> QuerySet[StoredFinding]:
    rows = run.findings.filter(is_doubt=doubts).select_related("turn__conversation")
    return rows.filter(code=code) if code else rows


def code_counts(run: Run) -> list[dict[str, Any]]:
    """Each of the run's codes with its findings, the sessions that have one, and its doubts."""
    found = Q(is_doubt=False)
    counts = run.findings.values("code").annotate(
        findings=Count("pk", filter=found),
        sessions=Count("session", filter=found, distinct=True),
        doubts=Count("pk", filter=~found),
    )
    by_code = {row.pop("code"): row for row in map(dict, counts)}
    return [
        code | by_code.get(code["key"], {"findings": 0, "sessions": 0, "doubts": 0}) for code in run.profile["codes"]
    ]


def totals(run: Run) -> dict[str, int]:
    sums = {name: Sum(name, default=0) for name in ("dropped", "shortened", "failed")}
    return run.sessions.aggregate(sessions=Count("pk"), turns=Sum("session__turn_count", default=0), **sums)


def covered_codes(codes: Iterable[dict[str, str]]) -> list[str]:
    return [code["key"] for code in codes if not code["not_covered"]]
