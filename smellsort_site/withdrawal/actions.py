from django.db import transaction
from django.utils import timezone

from ingest.models import Source
from ingest.sources.actions import refuse_if_busy
from smellsort.errors import RefusedError
from workspace.audit.actions import record
from workspace.endpoints.queries import sendings_of_source
from workspace.jobs.actions import enqueue
from workspace.models import Job, Member
from workspace.web.navigation import project_url


@transaction.atomic
def withdraw_source(*, actor: Member, source: Source) -> Job:
    """Samples and dumps leave the source out from now on, and the job erases its text. It can be repeated."""
    refuse_if_busy(source)
    _refuse_while_sending(source)
    Source.objects.filter(pk=source.pk, withdrawn_at=None).update(withdrawn_at=timezone.now())
    record(project=source.project, actor=actor, action="source.withdrawn", summary=f"Withdrew “{source.name}”")
    return enqueue(
        project=source.project,
        actor=actor,
        kind="site.withdraw",
        title=f"Withdraw {source.name}",
        params={"source": source.pk},
        page=project_url("source", source.project, source.pk),
    )


def _refuse_while_sending(source: Source) -> None:
    """Such a job holds text in memory, and would go on sending it and storing its prompts."""
    for sending in sendings_of_source(source.project, source.pk):
        if sending.job.is_active:
            raise RefusedError(f"“{sending.job.title}” is sending this source's text to a model. Cancel it first.")
