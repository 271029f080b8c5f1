"""Deleting a source. A chat goes with the last of the sources that brought it."""

from dataclasses import dataclass
from functools import cached_property

from django.db import models
from django.db.models import Exists, F, OuterRef, Q, Subquery

from ingest.explore.indexing import rebuild_index
from ingest.models import Arrival, Conversation, Session, Source, Split, Turn
from ingest.sources.files import discard_uploads
from ingest.sources.queries import conversations_touched
from ingest.sources.usage import Rows, is_guarded, rows_of
from smellsort.errors import RefusedError
from smellsort.readers.turns import text_hash
from workspace.jobs.run import JobRun

BATCH = 200
IN_USE = "Samples, rounds or other work rest on this source, so it cannot be deleted. You can withdraw it instead."


@dataclass
class Deletion:
    """What deleting a source removes. Its page shows this, and the job then does it."""

    source: Source

    @cached_property
    def _others(self) -> models.QuerySet[Arrival]:
        return Arrival.objects.filter(source__withdrawn_at=None).exclude(source=self.source)

    @property
    def removed(self) -> models.QuerySet[Conversation]:
        """Erased chats go in any case."""
        own = self.source.conversations.all()
        return (
            own if self.source.withdrawn_at else own.filter(~Exists(self._others.filter(conversation=OuterRef("pk"))))
        )

    @property
    def kept(self) -> models.QuerySet[Conversation]:
        """The chats that other sources brought too."""
        shared = Conversation.objects.filter(pk__in=self.source.arrivals.values("conversation"))
        return shared.exclude(pk__in=self.removed)

    @property
    def removed_turns(self) -> models.QuerySet[Turn]:
        """The turns of kept chats that no other source brought, or that follow an erased one."""
        others = self._others.filter(conversation=OuterRef("conversation"), turn_count__gte=OuterRef("number"))
        if self.source.withdrawn_at:
            erased = self.source.added_turns.filter(conversation=OuterRef("conversation"))
            return Turn.objects.filter(
                Exists(erased.filter(number__lte=OuterRef("number"))), conversation__in=self.kept
            )
        own = self.source.arrivals.filter(conversation=OuterRef("conversation"), turn_count__gte=OuterRef("number"))
        return Turn.objects.filter(~Exists(others), Exists(own), conversation__in=self.kept)

    @property
    def is_refused(self) -> bool:
        shortened = Conversation.objects.filter(pk__in=self.removed_turns.values("conversation"))
        gone = Conversation.objects.filter(Q(pk__in=self.removed) | Q(replaced_by__in=self.removed))
        sessions = Session.objects.filter(pk__in=self._cut_sessions(shortened))
        own = {Source: Source.objects.filter(pk=self.source.pk), Turn: self.removed_turns, Session: sessions}
        return is_guarded(rows_of(gone)) or is_guarded(own) or is_guarded(self._credited)

    @property
    def _credited(self) -> Rows:
        """A release names the sources of its chats, and their withdrawal must be able to reach it."""
        return {Conversation: conversations_touched(self.source)}

    def counts(self) -> dict[str, int]:
        removed = self.removed.filter(replaced_by=None)
        return {
            "removed": removed.count(),
            "corrected": Split.objects.filter(conversation__in=removed, reviewer__isnull=False).count(),
            "removed_turns": self.removed_turns.filter(conversation__replaced_by=None).count(),
            "kept": self.kept.filter(replaced_by=None).count(),
        }

    def _cut_sessions(self, conversations: models.QuerySet[Conversation]) -> list[int]:
        cut = set(self.removed_turns.filter(conversation__in=conversations).values_list("conversation", "number"))
        rows = Session.objects.filter(conversation__in=conversations).values_list("pk", "conversation", "turn_numbers")
        return [pk for pk, chat, numbers in rows if (chat, max(numbers)) in cut]

    def hand_over(self, ids: list[int]) -> None:
        """Leaves these kept chats to their other sources."""
        chats = Conversation.objects.filter(pk__in=ids)
        Session.objects.filter(pk__in=self._cut_sessions(chats)).delete()
        cut = dict(self.removed_turns.filter(conversation__in=ids).values_list("pk", "conversation"))
        Turn.objects.filter(pk__in=cut).delete()
        for conversation in chats.filter(pk__in=cut.values()):
            turns = conversation.as_chat().turns
            conversation.turn_count, conversation.text_hash = len(turns), text_hash(conversation.system, turns)
            conversation.save(update_fields=["turn_count", "text_hash"])
            conversation.arrivals.filter(turn_count__gt=len(turns)).update(turn_count=len(turns))
        heirs = self._others.order_by("source").values("source")
        turns_left = Turn.objects.filter(conversation__in=ids)
        turns_left.filter(Q(added_by=self.source) | Q(added_by=None, conversation__source=self.source)).update(
            added_by=Subquery(
                heirs.filter(conversation=OuterRef("conversation"), turn_count__gte=OuterRef("number"))[:1]
            )
        )
        chats.filter(source=self.source).update(source=Subquery(heirs.filter(conversation=OuterRef("pk"))[:1]))
        turns_left.filter(added_by=F("conversation__source")).update(added_by=None)
        self.source.arrivals.filter(conversation__in=ids).delete()


def delete_in_batches(run: JobRun) -> None:
    source = Source.objects.filter(project=run.project, pk=run.params["source"]).first()
    if source is None:
        return
    deletion = Deletion(source)
    if deletion.is_refused:
        raise RefusedError(IN_USE)
    run.progress(done=0, total=deletion.removed.count() + deletion.kept.count())
    try:
        while ids := list(deletion.removed.values_list("pk", flat=True)[:BATCH]):
            with run.batch(done=run.job.done + len(ids)):
                Conversation.objects.filter(pk__in=ids).delete()
        while ids := list(deletion.kept.values_list("pk", flat=True)[:BATCH]):
            with run.batch(done=run.job.done + len(ids)):
                deletion.hand_over(ids)
        with run.batch():
            discard_uploads(source)
            source.delete()
    except models.RestrictedError:
        raise RefusedError(IN_USE) from None
    finally:
        rebuild_index(project=run.project)
