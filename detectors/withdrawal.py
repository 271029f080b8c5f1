from django.db import transaction

from detectors.models import JudgedSession, Mistake, StoredFinding
from ingest.models import Source


@transaction.atomic
def erase_source(*, source: Source) -> None:
    """Erases what detectors quoted from a source. Scores stay, and trained models hold no text."""
    StoredFinding.objects.filter(turn__conversation__source=source).delete()
    JudgedSession.objects.filter(session__conversation__source=source).delete()
    Mistake.objects.filter(turn__conversation__source=source).update(quote="", reason="")
