from collections.abc import Collection

from django.db.models import QuerySet

from ingest.models import Sample, Session
from ingest.withdrawn import sessions_extended_by, withdrawn_sources
from smellsort.tables import csv_bytes
from workspace.models import Project


def samples(project: Project) -> QuerySet[Sample]:
    return project.samples.defer("reserves")


def next_draw(sample: Sample, *, stratum: str = "", taken: Collection[int] = ()) -> Session | None:
    """What the sample's seed would have drawn next in the stratum, passing over the sessions with the pks `taken`."""
    keys = [key for key, name in sample.reserves if name == stratum]
    usable = Session.objects.filter(project_id=sample.project_id, conversation__source__withdrawn_at=None)
    passed_over = {*taken, *sessions_extended_by(withdrawn_sources(sample.project_id))}
    for start in range(0, len(keys), 200):
        wanted = keys[start : start + 200]
        sessions = list(usable.filter(key__in=wanted).order_by("pk"))
        # A session that was taken in one reading of its chat is not drawn again in another.
        gone = {session.key for session in sessions if session.pk in passed_over}
        found = {session.key: session for session in sessions if session.key not in gone}
        if found:
            return next(found[key] for key in wanted if key in found)
    return None


def draws_table(sample: Sample) -> bytes:
    headers = ("position", "session_id", "conversation_id", "stratum", "inclusion_probability")
    fields = ("position", "session__key", "session__conversation__key", "stratum", "inclusion_probability")
    return csv_bytes(headers, sample.draws.values_list(*fields))
