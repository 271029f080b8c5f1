from typing import Any

from detectors.evaluations.actions import JOB
from detectors.evaluations.queries import gold_for
from detectors.evaluations.scoring import score
from detectors.loading import client_for_job, described, detect_each, detector_for, record_settings_sent
from detectors.models import Evaluation
from smellsort.detection import Detection, DetectorProfile
from smellsort.detection.gold import GoldSession
from smellsort.errors import RefusedError
from taxonomy.versions.queries import codebook_of
from workspace.endpoints.batches import requests_written
from workspace.jobs.run import JobRun, gaps, job_kind


@job_kind(JOB)
def run_evaluation(job: JobRun) -> dict[str, Any]:
    """After a stop it starts again, and a judge's stored replies are not paid for twice."""
    evaluation = job.project.evaluations.filter(pk=job.params["evaluation"]).first()
    if evaluation is None:
        raise RefusedError("This evaluation was deleted.")
    gold = gold_for(evaluation)
    detections = _cross_validate(job, evaluation, gold) if evaluation.folds else _detect(job, evaluation, gold)
    if requests := requests_written():
        with job.batch():
            evaluation.delete()
        return {"requests": requests}
    record_settings_sent(evaluation, job.job)
    save = score(evaluation, gold, detections)
    with job.batch():
        save()
    failures = [reason for each in detections.values() for reason in each.failures.values()]
    turns = sum(len(each.session.turns) for each in gold)
    return {"evaluation": evaluation.pk} | gaps(len(failures), turns, "turn", "".join(failures[:1]))


def _detect(job: JobRun, evaluation: Evaluation, gold: list[GoldSession]) -> dict[str, Detection]:
    client = client_for_job(evaluation, job.job)
    sessions = ((each.session.id, each.session) for each in gold)
    job.progress(done=0, total=len(gold))
    detections = {}
    for session_id, detection in detect_each(detector_for(evaluation, client), sessions, client, job.progress):
        detections[session_id] = detection
        job.progress(done=len(detections))
    return detections


def _cross_validate(job: JobRun, evaluation: Evaluation, gold: list[GoldSession]) -> dict[str, Detection]:
    from smellsort.detection.learned import VERSION, cross_validate

    codebook, folds, seed = codebook_of(evaluation.release.version), evaluation.folds or 0, evaluation.seed
    detections = cross_validate(gold, codebook, folds=folds, live=evaluation.live, seed=seed, on_step=job.progress)
    judged = {code for each in detections.values() for codes in each.judged.values() for code in codes}
    too_few = {
        code.key: "Too few examples to train on, in every fold." for code in codebook.labels if code.key not in judged
    }
    settings = {"folds": folds, "seed": seed}
    profile = DetectorProfile(
        "learned", VERSION, tuple(sorted(judged)), not evaluation.live, too_few, settings=settings
    )
    evaluation.profile = described(profile, codebook)
    return detections
