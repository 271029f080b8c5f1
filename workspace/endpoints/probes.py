"""Testing a model on an endpoint, as a job."""

from dataclasses import asdict
from typing import Any

from django.db import transaction

from workspace.endpoints.actions import allow_sending
from workspace.endpoints.clients import JobModels
from workspace.endpoints.plans import Cap, make_plan
from workspace.jobs.actions import enqueue
from workspace.jobs.run import JobRun, job_kind
from workspace.models import Job, Member
from workspace.web.navigation import project_url

JOB = "workspace.probe"


@transaction.atomic
def start_probe(*, actor: Member, endpoint: str, model: str) -> Job:
    from smellsort.llm.probe import ESTIMATE

    reference = f"{model.strip()}@{endpoint}"
    plan = make_plan(what="test prompts with no chat text", models={"tested": reference}, estimate=ESTIMATE)
    if job := actor.project.jobs.filter(kind=JOB, params__model=reference, state__in=Job.ACTIVE).first():
        return job
    page = project_url("endpoint-list", actor.project)
    job = enqueue(
        project=actor.project, actor=actor, kind=JOB, title=f"Test {reference}", params={"model": reference}, page=page
    )
    allow_sending(job=job, plan=plan, cap=Cap())
    return job


@job_kind(JOB)
def run_probe(run: JobRun) -> dict[str, Any]:
    from smellsort.llm.probe import probe

    models = JobModels(run.job)
    # A scope of its own, since a stored reply says nothing of the server as it is now.
    client = models.client(run.params["model"], purpose="Testing the endpoint", scope=f"probe {run.job.pk}")
    return {"checks": [asdict(check) for check in models.wait_for(run, lambda: list(probe(client)))]}
