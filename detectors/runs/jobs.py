import time
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from detectors.loading import client_for_job, detect_each, detector_for, record_settings_sent
from detectors.models import JudgedSession, Run, StoredFinding
from detectors.runs.actions import JOB
from detectors.runs.queries import covered_codes, runs, sessions_of, totals, with_text
from ingest.models import Session
from smellsort.detection import Detection
from smellsort.encoding import storable
from smellsort.errors import RefusedError
from smellsort.evidence import step_fields
from workspace.jobs.run import JobRun, gaps, job_kind

PART = "detectors.run_part"
SESSIONS_A_PART = 2000
_SESSIONS_A_BATCH = 100
_SECONDS_A_BATCH = 2


@job_kind(JOB)
def run_detector(job: JobRun) -> dict[str, Any]:
    run = _run_of(job)
    if run.calls_a_model:
        _judge(job, run, sessions_of(run))
    else:
        if "starts" not in job.checkpoint:
            pks = list(sessions_of(run).order_by("pk").values_list("pk", flat=True))
            with job.batch(checkpoint={"starts": [*pks[::SESSIONS_A_PART], max(pks, default=0) + 1]}):
                pass
        starts = job.checkpoint["starts"]
        job.fan_out(PART, [{"run": run.pk, "start": a, "stop": b} for a, b in pairwise(starts)], is_heavy=True)
    counts = totals(run)
    reason = run.sessions.exclude(failure="").values_list("failure", flat=True).first()
    unscored = gaps(counts["failed"], counts["turns"], "turn", reason or "")
    record_settings_sent(run, job.job)
    with job.batch():
        finished_at = None if unscored.get("all_failed") else timezone.now()
        Run.objects.filter(pk=run.pk).update(finished_at=finished_at, profile=run.profile)
    return counts | unscored | {"findings": run.findings.filter(is_doubt=False).count()}


@job_kind(PART)
def run_part(job: JobRun) -> dict[str, Any]:
    run = _run_of(job)
    _judge(job, run, sessions_of(run).filter(pk__gte=job.params["start"], pk__lt=job.params["stop"]))
    return {}


def _run_of(job: JobRun) -> Run:
    run = runs(job.project).filter(pk=job.params["run"]).first()
    if run is None:
        raise RefusedError("This run was deleted.")
    return run


def _judge(job: JobRun, run: Run, sessions: QuerySet[Session]) -> None:
    """The stored sessions are the checkpoint. One in which a call failed is judged again."""
    client = client_for_job(run, job.job)
    detector = detector_for(run, client)
    scored = run.sessions.filter(failed=0).values("session")
    waiting = list(sessions.exclude(pk__in=scored).order_by("pk").values_list("pk", flat=True))
    total = sessions.count()
    job.progress(done=total - len(waiting), total=total)
    held: list[tuple[Session, Detection]] = []
    stored_at = time.monotonic()
    for judged in detect_each(detector, with_text(waiting), client, job.progress):
        held.append(judged)
        if client or len(held) >= _SESSIONS_A_BATCH or time.monotonic() - stored_at > _SECONDS_A_BATCH:
            _store(job, run, held)
            held, stored_at = [], time.monotonic()
    _store(job, run, held)


def _store(job: JobRun, run: Run, judged: Sequence[tuple[Session, Detection]]) -> None:
    codes = frozenset(covered_codes(run.profile["codes"]))
    sessions = [_judged_session(run, session, detection, codes) for session, detection in judged]
    findings = [row for session, detection in judged for row in _findings(run, session, detection)]
    with job.batch(done=job.job.done + len(judged)):
        # A session may have been split anew, or its source withdrawn, while it was being judged.
        left = set(sessions_of(run).filter(pk__in=[session.pk for session, _ in judged]).values_list("pk", flat=True))
        if run.calls_a_model:
            run.sessions.filter(session__in=left).delete()
            run.findings.filter(session__in=left).delete()
        JudgedSession.objects.bulk_create([row for row in sessions if row.session_id in left], ignore_conflicts=True)
        StoredFinding.objects.bulk_create([row for row in findings if row.session_id in left], ignore_conflicts=True)


def _judged_session(run: Run, session: Session, detection: Detection, codes: frozenset[str]) -> JudgedSession:
    missing = {str(turn): sorted(codes.difference(detection.judged.get(turn, ()))) for turn in session.turn_numbers}
    return JudgedSession(
        run=run,
        session=session,
        unjudged={turn: keys for turn, keys in missing.items() if keys},
        dropped=detection.dropped,
        shortened=len(detection.shortened),
        failed=len(detection.failures),
        failure=storable(next(iter(detection.failures.values()), "")),
    )


def _findings(run: Run, session: Session, detection: Detection) -> list[StoredFinding]:
    turns = {turn.number: turn.pk for turn in session.conversation.turns.all()}
    return [
        StoredFinding(
            run=run,
            session=session,
            turn_id=turns[finding.turn],
            code=finding.code,
            score=finding.score,
            is_doubt=is_doubt,
            earlier_turn=finding.earlier_turn,
            quote=storable(finding.quote),
            side=finding.side,
            reason=storable(finding.reason),
            **step_fields(finding),
        )
        for is_doubt, found in ((False, detection.findings), (True, detection.doubts))
        for finding in found
    ]
