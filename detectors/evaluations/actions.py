from django.db import transaction
from django.db.models import RestrictedError

from corpus.releases.gold import gold_sessions
from detectors.evaluations.queries import gold_for
from detectors.evaluations.scoring import score
from detectors.loading import check_choice, described, detector_for, idle_client, plan_for, sources_of
from detectors.models import Evaluation
from smellsort.detection import DetectorProfile
from smellsort.detection.gold import refuse_if_trained_on
from smellsort.detection.predictions import read_predictions
from smellsort.detection.protocol import THRESHOLD
from smellsort.encoding import storable
from smellsort.errors import InputError, RefusedError
from smellsort.ranges import SEED
from taxonomy.versions.queries import codebook_of
from workspace.audit.actions import record
from workspace.endpoints.actions import allow_sending
from workspace.endpoints.plans import Cap, Plan
from workspace.jobs.actions import enqueue
from workspace.models import Member
from workspace.web.navigation import project_url

JOB = "detectors.evaluate"
MAX_FOLDS = 20
MAX_FILE_BYTES = 200_000_000


def plan_evaluation(evaluation: Evaluation) -> Plan:
    """What an evaluation of the `llm` detector, not yet saved, would send."""
    _check(evaluation)
    if not evaluation.calls_a_model:
        raise InputError(f"The detector “{evaluation.detector}” sends nothing to a model.")
    sessions = [each.session for each in gold_for(evaluation)]
    return plan_for(evaluation, sessions, len(sessions), sources_of(evaluation.release))


def start_evaluation(
    *, actor: Member | None, evaluation: Evaluation, cap: Cap | None = None, in_foreground: bool = False
) -> Evaluation:
    """Saves a new evaluation and queues its job. With `folds` it cross-validates `learned` on the whole release."""
    _check(evaluation)
    plan = plan_evaluation(evaluation) if evaluation.calls_a_model else None
    with transaction.atomic():
        evaluation.save()
        evaluation.job = enqueue(
            project=evaluation.project,
            actor=actor,
            kind=JOB,
            title=f"Evaluate {evaluation} on “{evaluation.release}”",
            params={"evaluation": evaluation.pk},
            page=project_url("evaluation", evaluation.project, evaluation.pk),
            in_foreground=in_foreground,
        )
        evaluation.save(update_fields=["job"])
        if plan:
            allow_sending(job=evaluation.job, plan=plan, cap=cap or Cap())
    return evaluation


def evaluate_predictions(
    *, evaluation: Evaluation, content: bytes, name: str, was_trained: bool = False, threshold: float | None = None
) -> Evaluation:
    """`was_trained` says that whatever made the file was trained on this release's training and validation splits."""
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{name} is larger than {MAX_FILE_BYTES // 10**6} MB.")
    evaluation.detector, evaluation.file_name = "predictions", storable(name)[:200]
    codebook, gold = codebook_of(evaluation.release.version), gold_for(evaluation)
    seen = (each for each in gold_sessions(evaluation.release) if each.split != "test") if was_trained else ()
    trained_on = frozenset(each.session.conversation_id for each in seen)
    refuse_if_trained_on(name, trained_on, gold)
    predictions = read_predictions(content, name, [each.session for each in gold], codebook, threshold)
    not_named = {
        code.key: "The file has no row for it." for code in codebook.labels if code.key not in predictions.codes
    }
    settings = {
        "rows_about_other_turns": predictions.outside,
        "rows_under_threshold": sum(len(each.doubts) for each in predictions.detections.values()),
        "threshold": THRESHOLD if threshold is None else threshold,
    }
    profile = DetectorProfile("predictions", "", predictions.codes, True, not_named, trained_on, settings)
    # A file does not say whether its maker saw later turns.
    evaluation.profile = described(profile, codebook) | {"sees_later_turns": None, "reads_steps": None}
    save = score(evaluation, gold, predictions.detections)
    with transaction.atomic():
        save()
    return evaluation


@transaction.atomic
def delete_evaluation(*, actor: Member, evaluation: Evaluation) -> None:
    if evaluation.job and evaluation.job.is_active:
        raise RefusedError("This evaluation is under way. Cancel it first.")
    if evaluation.calls_a_model and not actor.is_owner:
        raise RefusedError("A model was paid for this evaluation, so only an owner can delete it.")
    summary = f"Deleted the evaluation of {evaluation} on “{evaluation.release}”"
    record(project=evaluation.project, actor=actor, action="detector.evaluation_deleted", summary=summary)
    try:
        evaluation.delete()
    except RestrictedError:
        raise RefusedError("Runs or evaluations used this tuning version. Delete them first.") from None


def _check(evaluation: Evaluation) -> None:
    evaluation.version = evaluation.release.version
    SEED.checked(evaluation.seed)
    if evaluation.folds is None:
        check_choice(evaluation)
        profile = detector_for(evaluation, idle_client(evaluation)).profile
        evaluation.profile = described(profile, codebook_of(evaluation.release.version))
        refuse_if_trained_on(evaluation.detector_name, profile.trained_on, gold_for(evaluation))
        return
    if evaluation.detector != "learned" or evaluation.trained_model or evaluation.model or evaluation.tuned:
        raise InputError("Cross-validation trains the learned detector anew for each fold, and takes no other.")
    if not 2 <= evaluation.folds <= MAX_FOLDS:
        raise InputError(f"The number of folds must be from 2 to {MAX_FOLDS}.")
    evaluation.split = Evaluation.Split.ALL
