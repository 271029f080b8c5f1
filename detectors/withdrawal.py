from django.db import transaction

from detectors.models import JudgedSession, Mistake, StoredFinding
from ingest.models import Source
from ingest.sources.queries import conversations_touched


@transaction.atomic
def erase_source(*, source: Source) -> None:
    """Erases what detectors quoted from a source. Scores stay, and trained models hold no text."""
    # A reason may quote any turn of its conversation, and a later source may have added some of them.
    conversations = conversations_touched(source)
    StoredFinding.objects.filter(turn__conversation__in=conversations).delete()
    JudgedSession.objects.filter(session__conversation__in=conversations).delete()
    Mistake.objects.filter(turn__conversation__in=conversations).update(quote="", reason="")
