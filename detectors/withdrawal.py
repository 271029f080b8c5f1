from django.db import transaction

from detectors.models import JudgedSession, Mistake, StoredFinding
from ingest.models import Source
from ingest.sources.queries import conversations_touched
from taxonomy.versions.actions import ERASED


@transaction.atomic
def erase_source(*, source: Source) -> None:
    """Erases what detectors quoted from a source. Scores stay, and trained models hold no text."""
    # A reason may quote any turn of its conversation, and a later source may have added some of them.
    conversations = conversations_touched(source)
    StoredFinding.objects.filter(turn__conversation__in=conversations).delete()
    JudgedSession.objects.filter(session__conversation__in=conversations).delete()
    Mistake.objects.filter(turn__conversation__in=conversations).update(quote="", reason="")
    keys = set(conversations.values_list("key", flat=True))
    for version in source.project.evaluations.exclude(tuning_number=None).defer("answers"):
        for example in (example for code in version.codebook["codes"] for example in code["examples"]):
            if example["conversation_id"] in keys:
                example.update(text=ERASED, why="")
        if version.mistakes.filter(turn__conversation__in=conversations).exists():
            version.wordings = {}
        version.save(update_fields=["codebook", "wordings"])
