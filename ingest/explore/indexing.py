"""Filling the search index, in a job of its own so that it does not slow an import."""

from collections import defaultdict
from collections.abc import Iterator

from django.db import transaction

from ingest.bulk import writing_in_bulk
from ingest.explore.index import Document, index_of
from ingest.models import Conversation, StepFact, Turn
from smellsort import chat
from smellsort.course import Action, actions
from workspace.jobs.actions import enqueue
from workspace.jobs.run import JobRun
from workspace.models import Job, Project
from workspace.web.navigation import project_url

KIND = "ingest.index"
BATCH = 150
BATCH_CHARACTERS = 3_000_000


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
    StepFact.objects.filter(project=project).delete()
    request_indexing(project=project)


@writing_in_bulk()
def fill_index(run: JobRun) -> int:
    index, added, last = index_of(run.project), 0, 0
    lacking = run.project.conversations.latest_readings().filter(index.lacking(), source__withdrawn_at=None)
    with run.batch():
        index.open()
    run.progress(done=0, total=lacking.count())
    while counts := dict(lacking.filter(pk__gt=last).order_by("pk").values_list("pk", "turn_count")[:BATCH]):
        counts, texts, facts = _read(counts)
        documents = [Document(pk, count, index.content("\n".join(texts[pk]))) for pk, count in counts.items()]
        with run.batch(done=added):
            index.open()
            # Since they were read, another job may have indexed them, or their source may have been withdrawn.
            still = set(lacking.filter(pk__in=counts).values_list("pk", "turn_count"))
            index.add([document for document in documents if document[:2] in still])
            StepFact.objects.filter(conversation__in=[pk for pk, _ in still]).delete()
            StepFact.objects.bulk_create(
                StepFact(project=run.project, conversation_id=pk, kind=kind, value=value)
                for pk, _ in still
                for kind, value in facts[pk]
            )
        added, last = added + len(still), max(counts)
    return added


def _read(counts: dict[int, int]) -> tuple[dict[int, int], dict[int, list[str]], dict[int, set[tuple[str, str]]]]:
    """The texts and facts of as many of these conversations as one transaction can take."""
    texts: defaultdict[int, list[str]] = defaultdict(list)
    facts: defaultdict[int, set[tuple[str, str]]] = defaultdict(set)
    size = 0
    rows = Turn.objects.filter(conversation_id__in=counts).values_list("conversation_id", "prompt", "reply", "steps")
    for pk, prompt, reply, steps in rows.iterator(50):
        if size > BATCH_CHARACTERS and pk not in texts:
            counts = {read: counts[read] for read in texts}
            break
        done = actions(chat.Turn(0, prompt, reply, tuple(map(chat.Step.from_json, steps)))) if steps else []
        own = [prompt, reply, *(action.text for action in done)]
        texts[pk] += own
        facts[pk].update(fact for action in done for fact in _facts(action))
        size += sum(map(len, own))
    for pk, metadata in Conversation.objects.filter(pk__in=counts).values_list("pk", "metadata"):
        if "tool" in metadata:
            facts[pk].add((StepFact.Kind.TOOL, metadata["tool"]))
    return counts, texts, facts


def _facts(action: Action) -> Iterator[tuple[str, str]]:
    if action.tool:
        yield StepFact.Kind.TOOL, action.tool[:100]
    for file in action.files:
        yield StepFact.Kind.FILE, file.replace("\\", "/")[-500:]
    if action.kind == "edit":
        yield StepFact.Kind.HAS, "edit"
    if not action.took_effect:
        yield StepFact.Kind.HAS, "failure" if action.outcome == "failed" else "rejection"


def indexing_job(*, project: Project) -> Job:
    """The job that will complete the index. After a restore there is neither index nor job, so one is started."""
    return project.jobs.filter(kind=KIND, state__in=Job.ACTIVE).first() or request_indexing(project=project)
