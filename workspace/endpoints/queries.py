import json
from collections.abc import Iterator

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Count, F, QuerySet, Sum

from workspace.models import Job, Project, Sending, StoredReply

_RECORDED = ("created_at", "endpoint", "purpose", "model", "request", "text", "finish_reason")


def sendings(project: Project) -> QuerySet[Sending]:
    """Each with the `calls` and `tokens` that it has paid for."""
    tokens = Sum(F("replies__prompt_tokens") + F("replies__completion_tokens"), default=0)
    rows = Sending.objects.filter(job__project=project).prefetch_related("job")
    return rows.annotate(calls=Count("replies"), tokens=tokens)


def sendings_of_source(project: Project, source_id: int) -> list[Sending]:
    rows = Sending.objects.filter(job__project=project).select_related("job")
    return [each for each in rows if source_id in each.source_ids]


def reply_lines(jobs: QuerySet[Job] | list[Job]) -> Iterator[bytes]:
    """The jobs' prompts and replies as JSON Lines. They can hold a model's labels, so the caller checks blindness."""
    replies = StoredReply.objects.filter(sending__job__in=jobs).order_by("pk")
    for row in replies.values(*_RECORDED, "prompt_tokens", "completion_tokens").iterator(chunk_size=100):
        yield json.dumps(row, cls=DjangoJSONEncoder, ensure_ascii=False).encode() + b"\n"
