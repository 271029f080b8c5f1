from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Manager, QuerySet
from django.shortcuts import get_object_or_404

from ingest.withdrawn import session_is_erased
from workspace.models import Member, Project


@dataclass(frozen=True)
class AuditKind:
    """An audit has `items`, each with a `session` and a `position`, and `auditors`, each with `answers`."""

    title: str
    unit: str  # What its items are, in the singular.
    route: str  # How its routes' names start.
    event: str  # How its events' names start in the audit trail.
    audits: Manager[Any]
    auditors: Manager[Any]

    def of(self, project: Project) -> QuerySet[Any]:
        return self.audits.filter(project=project).annotate(size=Count("items")).order_by("-pk")

    def auditor_or_404(self, member: Member, audit_id: int) -> Any:
        return get_object_or_404(self.auditors.select_related("audit"), member=member, audit=audit_id)


def readable_items(audit: Any) -> QuerySet[Any]:
    """Without the sessions whose text a withdrawal has erased."""
    return audit.items.exclude(session_is_erased(audit.project_id))


def unanswered(auditor: Any) -> QuerySet[Any]:
    return readable_items(auditor.audit).exclude(answers__auditor=auditor)


def is_blind(member: Member, audit: Any) -> bool:
    """True while the member audits and has not finished, whatever their role."""
    return audit.auditors.filter(member=member, finished_at=None).exists()


def auditors_of(audit: Any) -> QuerySet[Any]:
    return audit.auditors.select_related("member").annotate(answered=Count("answers")).order_by("member__name")


def answer_count(audit: Any) -> int:
    return audit.auditors.aggregate(count=Count("answers"))["count"]
