"""An audit's accuracy, and its auditors' agreement."""

from collections import defaultdict
from dataclasses import dataclass

from ingest.audits.kinds import is_blind
from ingest.models import AuditAnswer, AuditedSession, SessionAudit
from smellsort.agreement import Rating, Ratings, measure
from smellsort.intervals import Estimate, wilson
from workspace.models import Member

RIGHT = AuditAnswer.Finding.RIGHT


@dataclass(frozen=True)
class Doubted:
    item: AuditedSession
    answers: list[AuditAnswer]


@dataclass(frozen=True)
class AuditResults:
    """A session counts as right when more than half of those who checked it say so. `kappa` is on right or wrong."""

    checked: int
    right: int
    accuracy: Estimate
    kappa: Estimate
    by_auditor: dict[str, Estimate]
    doubted: list[Doubted]


def results_for(member: Member, audit: SessionAudit) -> AuditResults | None:
    """None while the member is blind."""
    return None if is_blind(member, audit) else audit_results(audit)


def audit_results(audit: SessionAudit) -> AuditResults:
    found = AuditAnswer.objects.filter(item__audit=audit).select_related("auditor__member", "item__session")
    answers = list(found.order_by("item__position", "auditor"))
    by_item: dict[AuditedSession, list[AuditAnswer]] = defaultdict(list)
    by_auditor: dict[str, list[AuditAnswer]] = defaultdict(list)
    for answer in answers:
        by_item[answer.item].append(answer)
        by_auditor[answer.auditor.member.name].append(answer)
    right = sum(2 * _count_right(given) > len(given) for given in by_item.values())
    return AuditResults(
        checked=len(by_item),
        right=right,
        accuracy=wilson(right, len(by_item)),
        kappa=_kappa(answers),
        by_auditor={name: wilson(_count_right(given), len(given)) for name, given in by_auditor.items()},
        doubted=[Doubted(item, given) for item, given in by_item.items() if _count_right(given) < len(given)],
    )


def _count_right(answers: list[AuditAnswer]) -> int:
    return sum(answer.finding == RIGHT for answer in answers)


def _kappa(answers: list[AuditAnswer]) -> Estimate:
    if len({answer.auditor_id for answer in answers}) < 2:
        return Estimate.undefined("It needs answers from two auditors.")
    ratings = Ratings(
        Rating(
            answer.item_id,
            answer.auditor.member.name,
            frozenset({"right" if answer.finding == RIGHT else "wrong"}),
            cluster=answer.item.session.conversation_id,
        )
        for answer in answers
    )
    return measure(ratings, labels=[], unit="conversation").overall.cohen_kappa
