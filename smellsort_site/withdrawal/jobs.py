from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.cache import cache
from django.db import connection

from annotator.models import TurnNote
from annotator.rounds.withdrawal import erase_quotes
from corpus.releases.actions import erase_source as erase_from_releases
from detectors.withdrawal import erase_source as erase_findings
from ingest.explore.indexing import rebuild_index
from ingest.models import Conversation, Source, Turn
from ingest.sources.files import discard_uploads
from ingest.sources.queries import turns_from
from simulation.proxy.recording import erase_pools
from simulation.runs.actions import erase_transcripts
from smellsort_site.withdrawal.elsewhere import held_elsewhere
from smellsort_site.withdrawal.impact import cards_quoting
from smellsort_site.withdrawal.notes import erase_passages
from taxonomy.versions.actions import erase_examples
from workspace.endpoints.actions import erase_replies
from workspace.jobs.run import JobRun, job_kind

BATCH = 300
NO_TEXT: dict[str, Any] = {"prompt": "", "reply": "", "steps": []}


@job_kind("site.withdraw")
def run_withdrawal(run: JobRun) -> dict[str, Any]:
    source = Source.objects.get(project=run.project, pk=run.params["source"])
    if "elsewhere" not in run.checkpoint:  # Finding it takes the text.
        with run.batch(checkpoint=run.checkpoint | {"elsewhere": held_elsewhere(source)}):
            pass
    with _overwriting():
        erase_passages(run, source)
        # The text goes before its quotes, so that nobody can quote it anew after they have gone.
        _erase_text(run, source)
        with run.batch(message="Erasing quotes"):
            rebuild_index(project=run.project)
            for erase in (erase_quotes, _erase_cards_and_notes, erase_examples, erase_findings, erase_transcripts):
                erase(source=source)
            erase_pools(source=source)
            erase_replies(project=run.project, source_id=source.pk)
            releases = erase_from_releases(source=source)
            source.skips.update(reason="Erased with its source.")
            discard_uploads(source)
    cache.clear()
    return {"releases": releases, "elsewhere": run.checkpoint["elsewhere"]}


def _erase_text(run: JobRun, source: Source) -> None:
    remaining = source.conversations.order_by("pk").values_list("pk", flat=True)
    run.progress(total=remaining.count())
    while ids := list(remaining.filter(pk__gt=run.checkpoint.get("last", 0))[:BATCH]):
        with run.batch(checkpoint=run.checkpoint | {"last": ids[-1]}, done=run.job.done + len(ids)):
            Turn.objects.filter(conversation_id__in=ids).update(**NO_TEXT)
            Conversation.objects.filter(pk__in=ids).update(system="", metadata={})
    with run.batch():
        source.added_turns.update(**NO_TEXT)
    if names := source.options.get("keep"):
        _erase_added_metadata(run, source, names)


def _erase_added_metadata(run: JobRun, source: Source, names: list[str]) -> None:
    """From the chats that an earlier source brought, unless that one had the name too."""
    again = Conversation.objects.filter(arrivals__source=source).select_related("source").defer("system")
    ids = list(again.values_list("pk", flat=True))
    for start in range(0, len(ids), BATCH):
        with run.batch():
            rows = list(again.filter(pk__in=ids[start : start + BATCH]))
            for row in rows:
                added = set(names).difference(row.source.metadata_names)
                row.metadata = {name: value for name, value in row.metadata.items() if name not in added}
            Conversation.objects.bulk_update(rows, ["metadata"])


def _erase_cards_and_notes(*, source: Source) -> None:
    cards_quoting(source).update(quote="")
    TurnNote.objects.filter(turn__in=turns_from(source)).update(
        quote="", quote_side="", quote_start=None, quote_end=None
    )


@contextmanager
def _overwriting() -> Iterator[None]:
    """SQLite would otherwise leave the erased text in its free pages and in its log."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA secure_delete = ON")
    yield
    if not connection.in_atomic_block:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
