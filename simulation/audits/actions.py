from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from simulation.audits.queries import checklist_of, has_answers
from simulation.models import AuditedVerdict, JudgeAudit, JudgeAuditor, Outcome, Run, VerdictAnswer
from smellsort.errors import InputError, RefusedError
from smellsort.sampling import draw
from workspace.audit.actions import record
from workspace.models import Member
from workspace.names import checked_name

MOST_VERDICTS = 1000


@transaction.atomic
def create_audit(
    *, actor: Member, name: str, runs: Sequence[Run], auditors: Sequence[Member], size: int, seed: int
) -> JudgeAudit:
    """Draws from every verdict on the runs' scored tasks. The order of the draw mixes the arms."""
    name = checked_name(name, "audit")
    if JudgeAudit.objects.filter(project=actor.project, name=name).exists():
        raise InputError(f"There is already an audit named “{name}”.")
    if not auditors:
        raise InputError("Choose at least one person to audit the verdicts.")
    outcomes = Outcome.objects.filter(run__in=runs, session__isnull=False).exclude(state=Outcome.State.UNSCORED)
    frame = {
        f"{outcome.session.key}/{turn}": (outcome.pk, outcome.session.pk, turn, step["verdict"])
        for outcome in outcomes.select_related("session").iterator(chunk_size=100)
        for turn, step in enumerate(outcome.steps, outcome.given_turns + 1)
        if outcome.session and "verdict" in step
    }
    if not frame:
        raise InputError("These runs have no verdicts. Only the feedback track has a judge.")
    audit = JudgeAudit.objects.create(project=actor.project, name=name, seed=seed, frame_size=len(frame))
    AuditedVerdict.objects.bulk_create(
        AuditedVerdict(
            audit=audit,
            position=position,
            outcome_id=outcome,
            session_id=session,
            turn=turn,
            met=verdict["met"],
            success=verdict["success"],
        )
        for position, (outcome, session, turn, verdict) in enumerate(map(frame.__getitem__, draw(frame, size, seed)), 1)
    )
    JudgeAuditor.objects.bulk_create(JudgeAuditor(audit=audit, member=member) for member in set(auditors))
    record(
        project=actor.project, actor=actor, action="judge_audit.created", summary=f"Started the judge audit “{name}”"
    )
    return audit


@transaction.atomic
def answer(*, auditor: JudgeAuditor, item: AuditedVerdict, met: list[bool], is_acceptable: bool) -> None:
    _lock_unfinished(auditor)
    if len(met) != len(checklist_of(item)):
        raise InputError(f"Answer each of the checklist's {len(checklist_of(item))} items.")
    VerdictAnswer.objects.update_or_create(
        auditor=auditor, item=item, defaults={"met": met, "is_acceptable": is_acceptable}
    )


@transaction.atomic
def finish(*, auditor: JudgeAuditor) -> None:
    """Locks the auditor's answers, however many there are, and ends their blindness."""
    _lock_unfinished(auditor)
    JudgeAuditor.objects.filter(pk=auditor.pk).update(finished_at=timezone.now())


@transaction.atomic
def delete_audit(*, actor: Member, audit: JudgeAudit) -> None:
    if has_answers(audit):
        raise RefusedError("People have given answers in this audit, so it cannot be deleted.")
    audit.delete()
    record(
        project=actor.project, actor=actor, action="judge_audit.deleted", summary=f"Deleted the audit “{audit.name}”"
    )


def _lock_unfinished(auditor: JudgeAuditor) -> None:
    if not JudgeAuditor.objects.select_for_update().filter(pk=auditor.pk, finished_at=None).exists():
        raise RefusedError("You have finished this audit, so your answers are locked.")
