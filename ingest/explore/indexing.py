"""Filling the search index, in a job of its own so that it does not slow an import."""

from collections import defaultdict

from django.db import transaction

from ingest.explore.index import Document, index_of
from ingest.models import Conversation, Turn
from workspace.jobs.actions import enqueue
from workspace.jobs.run import JobRun
from workspace.models import Job, Project
from workspace.web.navigation import project_url

KIND = "ingest.index"
BATCH = 150


def request_indexing(*, project: Project) -> Job:
    """A job that is already running may have passed what is new, so only a waiting one will do."""
    waiting = project.jobs.filter(kind=KIND, state=Job.State.QUEUED).first()
    page = project_url("conversation-list", project)
    return waiting or enqueue(
        project=project, actor=None, kind=KIND, title="Build the search index", params={}, page=page
    )


@transaction.atomic
def rebuild_index(*, project: Project) -> None:
    index_of(project).drop()
    request_indexing(project=project)


def fill_index(run: JobRun) -> int:
    index, added, last = index_of(run.project), 0, 0
    lacking = Conversation.objects.filter(index.lacking(), project=run.project, source__withdrawn_at=None)
    with run.batch():
        index.open()
    run.progress(done=0, total=lacking.count())
    while counts := dict(lacking.filter(pk__gt=last).order_by("pk").values_list("pk", "turn_count")[:BATCH]):
        texts: defaultdict[int, list[str]] = defaultdict(list)
        turns = Turn.objects.filter(conversation_id__in=counts).values_list("conversation_id", "prompt", "reply")
        for pk, prompt, reply in turns:
            texts[pk] += [prompt, reply]
        documents = [Document(pk, count, index.content("\n".join(texts[pk]))) for pk, count in counts.items()]
        with run.batch(done=added):
            index.open()
            # Since they were read, another job may have indexed them, or their source may have been withdrawn.
            still = set(lacking.filter(pk__in=counts).values_list("pk", "turn_count"))
            index.add([document for document in documents if document[:2] in still])
        added, last = added + len(still), max(counts)
    return added


def indexing_job(*, project: Project) -> Job:
    """The job that will complete the index. After a restore there is neither index nor job, so one is started."""
    return project.jobs.filter(kind=KIND, state__in=Job.ACTIVE).first() or request_indexing(project=project)
