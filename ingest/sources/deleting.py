"""Deleting a source that nothing rests on."""

from collections.abc import Iterator

from django.db import models

from ingest.explore.indexing import rebuild_index
from ingest.models import Conversation, Session, Source, Turn
from ingest.sources.files import discard_uploads
from ingest.sources.queries import conversations_touched
from smellsort.errors import RefusedError
from smellsort.readers.turns import text_hash
from workspace.jobs.run import JobRun

BATCH = 200
IN_USE = "Samples, rounds or other work rest on this source, so it cannot be deleted. You can withdraw it instead."


def is_used(source: Source) -> bool:
    """Later apps guard what they need with RESTRICT, so this finds their rows without importing them."""
    touched = conversations_touched(source)
    targets: dict[type[models.Model], models.QuerySet[models.Model]] = {
        Source: Source.objects.filter(pk=source.pk),
        Conversation: touched,
        Session: Session.objects.filter(conversation__in=touched),
        Turn: Turn.objects.filter(conversation__in=touched),
    }
    return any(
        guard.model._base_manager.filter(models.Exists(rows.filter(pk=models.OuterRef(guard.attname)))).exists()
        for model, rows in targets.items()
        for guard in _guards(model)
    )


def _guards(model: type[models.Model]) -> Iterator["models.ForeignKey[models.Model, models.Model]"]:
    for relation in model._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel) and relation.on_delete is models.RESTRICT:
            yield relation.field


def delete_in_batches(run: JobRun) -> None:
    source = Source.objects.filter(project=run.project, pk=run.params["source"]).first()
    if source is None:
        return
    if is_used(source):
        raise RefusedError(IN_USE)
    touched = conversations_touched(source)
    run.progress(done=0, total=touched.count())
    try:
        while ids := list(source.conversations.values_list("pk", flat=True)[:BATCH]):
            with run.batch(done=run.job.done + len(ids)):
                Conversation.objects.filter(pk__in=ids).delete()
        while turn := source.added_turns.only("conversation", "number").first():
            with run.batch(done=run.job.done + 1):
                _shorten(turn.conversation, turn.number - 1)
        with run.batch():
            discard_uploads(source)
            source.delete()
    except models.RestrictedError:
        raise RefusedError(IN_USE) from None
    finally:
        rebuild_index(project=run.project)


def _shorten(conversation: Conversation, length: int) -> None:
    """Takes back the turns that a later export added."""
    beyond = [session.pk for session in conversation.sessions.all() if max(session.turn_numbers) > length]
    Session.objects.filter(pk__in=beyond).delete()
    conversation.turns.filter(number__gt=length).delete()
    conversation.turn_count = length
    conversation.text_hash = text_hash(conversation.system, conversation.as_chat().turns)
    conversation.save(update_fields=["turn_count", "text_hash"])
