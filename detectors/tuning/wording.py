"""A model's draft of a code's rule, from the judge's errors. It changes nothing until an expert accepts it."""

from itertools import chain, islice, zip_longest
from typing import Any

from django.db import transaction

from detectors.loading import sources_of
from detectors.models import Evaluation, Mistake
from detectors.tuning.queries import next_codebook
from smellsort.digest import shortened
from smellsort.errors import RefusedError
from smellsort.llm import Estimate
from smellsort.masking import mask
from smellsort.plurals import counted
from workspace.endpoints.actions import allow_sending
from workspace.endpoints.clients import JobModels
from workspace.endpoints.plans import Cap, Plan, make_plan
from workspace.jobs.actions import enqueue
from workspace.jobs.run import JobRun, job_kind
from workspace.models import Job, Member
from workspace.web.navigation import project_url

JOB = "detectors.wording"
_MAX_ERRORS = 12
_EXCERPT = 800
_ANSWER_TOKENS = 400


def plan_wording(version: Evaluation, key: str) -> Plan:
    from smellsort.detection.llm.tuning import wording_messages

    errors = _errors(version, key)
    return make_plan(
        what=f"a rule and excerpts of {counted(len(errors), 'turn')}",
        models={"drafting": version.model},
        sources=sources_of(version.release),
        estimate=Estimate.of_call(wording_messages(next_codebook(version.release)[key], errors), _ANSWER_TOKENS),
    )


@transaction.atomic
def start_wording(*, actor: Member, version: Evaluation, key: str, cap: Cap) -> Job:
    if (job := wording_job(version, key)) and job.is_active:
        return job
    job = enqueue(
        project=version.project,
        actor=actor,
        kind=JOB,
        title=f"Draft a new rule for {key}",
        params={"version": version.pk, "code": key},
        page=project_url("tuning-rule", version.project, version.pk, key),
    )
    allow_sending(job=job, plan=plan_wording(version, key), cap=cap)
    return job


def wording_job(version: Evaluation, key: str) -> Job | None:
    return version.project.jobs.filter(kind=JOB, params__version=version.pk, params__code=key).order_by("pk").last()


@job_kind(JOB)
def run_wording(run: JobRun) -> dict[str, Any]:
    from smellsort.detection.llm.tuning import draft_wording

    key, version = run.params["code"], run.project.evaluations.filter(pk=run.params["version"]).first()
    if version is None:
        raise RefusedError("This tuning version was deleted.")
    models = JobModels(run.job)
    client = models.client(version.model, purpose="Drafting a rule")
    code, errors = next_codebook(version.release)[key], _errors(version, key)
    wording = models.wait_for(run, lambda: draft_wording(client, code, errors))
    with run.batch():
        _store(version, key, wording.model_dump())
    return {}


def dismiss_wording(*, version: Evaluation, key: str) -> None:
    _store(version, key, None)


@transaction.atomic
def _store(version: Evaluation, key: str, wording: dict[str, str] | None) -> None:
    row = Evaluation.objects.filter(pk=version.pk)
    others = row.select_for_update().values_list("wordings", flat=True).first() or {}
    others.pop(key, None)
    row.update(wordings=others | ({key: wording} if wording else {}))


def _errors(version: Evaluation, key: str) -> list[dict[str, Any]]:
    """False alarms and misses in turn. A label that was sent back may itself be wrong, so it is left out."""
    rows = version.mistakes.filter(code=key).exclude(remedy=Mistake.Remedy.ADJUDICATION).select_related("turn")
    by_kind = (rows.filter(kind=kind).order_by("pk")[:_MAX_ERRORS] for kind in Mistake.Kind.values)
    mistakes = list(islice(filter(None, chain.from_iterable(zip_longest(*by_kind))), _MAX_ERRORS))
    if not mistakes:
        raise RefusedError("The judge has no error on this code to learn from.")
    return [
        {"kind": each.kind} | {name: shortened(mask(text), _EXCERPT) for name, text in _texts(each).items() if text}
        for each in mistakes
    ]


def _texts(mistake: Mistake) -> dict[str, str]:
    return {
        "prompt": mistake.turn.prompt,
        "reply": mistake.turn.reply,
        "quote": mistake.quote,
        "reason": mistake.reason,
    }
