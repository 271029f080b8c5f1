"""The places that would still hold a source's text after its withdrawal."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import Q

from ingest.models import Arrival, Conversation, Source, SourceFile, Turn
from ingest.sources.queries import conversations_touched
from smellsort_site.withdrawal.notes import deck_passages
from taxonomy.models import Code


def held_elsewhere(source: Source) -> list[str]:
    return list(dict.fromkeys([*_other_sources(source), *_uploads(source), *_codes(source)]))


def _other_sources(source: Source) -> Iterator[str]:
    """An earlier export holds the turns that this one only repeated, and any source may hold a copy."""
    brought = Conversation.objects.filter(
        Q(pk__in=conversations_touched(source)) | Q(pk__in=Arrival.objects.filter(source=source).values("conversation"))
    )
    same = Q(pk__in=brought) | Q(text_hash__in=brought.exclude(text_hash="").values("text_hash"))
    holding = source.project.conversations.filter(same)
    added = Turn.objects.filter(conversation__in=holding, added_by__isnull=False)
    held = {*holding.values_list("source", "pk"), *added.values_list("added_by", "conversation")}
    counts = Counter(other for other, _ in held)
    for other in Source.objects.filter(pk__in=counts, withdrawn_at=None).exclude(pk=source.pk).order_by("pk"):
        yield f"The source “{other}” holds turns of {counts[other.pk]:,} of these chats. Withdraw it too."


def _uploads(source: Source) -> Iterator[str]:
    """What an upload holds is unknown until it is read, so each one is named."""
    files = SourceFile.objects.filter(source__project=source.project_id).exclude(upload="").exclude(source=source)
    for name in files.order_by("source__name").values_list("source__name", flat=True).distinct():
        yield f"The upload “{name}” has not been imported, and may hold the same chats. Discard it under Sources."


def _codes(source: Source) -> Iterator[str]:
    """A pile's description becomes a definition, and published rules are never rewritten."""
    codes = Code.objects.filter(version__project=source.project_id).select_related("version").order_by("pk")
    for _, passages in deck_passages(source):
        for code in codes:
            rules = "\n".join([code.definition, code.use_when, code.avoid_when])
            if passages.removed_from(rules) != rules:
                yield f"The rules of “{code.name}” in {code.version} quote it, as do releases on that version."
