from collections.abc import Sequence
from typing import Any

from ingest.audits.actions import save_answer, start_audit
from simulation.audits.queries import JUDGE_AUDITS, checklist_of
from simulation.models import AuditedVerdict, JudgeAudit, JudgeAuditor, Outcome, Run
from smellsort.errors import InputError
from workspace.models import Member


def create_audit(*, actor: Member, runs: Sequence[Run], **design: Any) -> JudgeAudit:
    """Draws from every verdict on the runs' scored tasks, which mixes the arms. `design` is as for `start_audit`."""
    outcomes = Outcome.objects.filter(run__in=runs, session__isnull=False).exclude(state=Outcome.State.UNSCORED)
    frame = {
        f"{outcome.session.key}/{turn}": {
            "outcome_id": outcome.pk,
            "session_id": outcome.session_id,
            "turn": turn,
            "met": step["verdict"]["met"],
            "success": step["verdict"]["success"],
        }
        for outcome in outcomes.select_related("session").iterator(chunk_size=100)
        for turn, step in enumerate(outcome.steps, outcome.given_turns + 1)
        if outcome.session and "verdict" in step
    }
    if not frame:
        raise InputError("These runs have no verdicts. Only the feedback track has a judge.")
    return start_audit(kind=JUDGE_AUDITS, project=actor.project, actor=actor, frame=frame, **design)


def answer(*, auditor: JudgeAuditor, item: AuditedVerdict, met: list[bool], is_acceptable: bool) -> None:
    if len(met) != len(checklist_of(item)):
        raise InputError(f"Answer each of the checklist's {len(checklist_of(item))} items.")
    save_answer(auditor=auditor, item=item, met=met, is_acceptable=is_acceptable)
