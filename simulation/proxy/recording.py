"""Chats that go through the proxy are stored as any import's are, each turn with its pool."""

from dataclasses import replace
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from ingest.explore.indexing import request_indexing
from ingest.models import Conversation, Source
from ingest.sources.queries import conversations_touched
from ingest.sources.storing import hashed, store_batch
from simulation.models import RecordedPool
from smellsort import chat
from smellsort.errors import RefusedError
from workspace.models import Project
from workspace.names import unused_name

if TYPE_CHECKING:
    from smellsort.ince import Response

FORMAT = "proxy"


@transaction.atomic
def record_chat(*, project: Project, grown: chat.Conversation, response: "Response") -> None:
    source = _source(project)
    stored = project.conversations.latest_readings().filter(key=grown.id).values("system", "started_at").first()
    # Assistants put the date and the open files in their system prompt, and that must not make it another chat.
    grown = replace(grown, **stored or {"started_at": timezone.now()})
    outcome = store_batch(source, [hashed(grown)])
    if outcome.refused:
        raise RefusedError("This chat was withdrawn from the project, and is not recorded again.")
    Source.objects.filter(pk=source.pk).update(imported=F("imported") + outcome.counts["imported"])
    key = Conversation.objects.values_list("key", flat=True).get(pk=next(iter(outcome.stored.values())))
    RecordedPool.objects.update_or_create(
        source=source, conversation_key=key, turn=len(grown.turns), defaults={"notes": response.as_json()}
    )
    request_indexing(project=project)


def _source(project: Project) -> Source:
    if not Project.objects.select_for_update(no_key=True).filter(pk=project.pk).exists():
        raise RefusedError(f"The project “{project.name}” has been deleted.")
    source = project.sources.filter(format=FORMAT, withdrawn_at=None).select_for_update().order_by("pk").last()
    name = unused_name(project.sources, "InCE proxy")
    return source or project.sources.create(name=name, format=FORMAT, imported_at=timezone.now())


def erase_pools(*, source: Source) -> None:
    touched = conversations_touched(source).values("key")
    RecordedPool.objects.filter(source__project=source.project_id, conversation_key__in=touched).delete()
