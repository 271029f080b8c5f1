"""The frame of a sample: the sessions that could be drawn, each with its stratum."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import UTC
from typing import Any, NamedTuple

from django.db.models import Expression

from ingest.explore.filters import Filters, filtered_sessions
from ingest.explore.metadata import PREFIX, MetadataValue, checked_metadata_name, metadata_names
from ingest.models import Sample, SampledSession
from smellsort.errors import InputError
from smellsort.plurals import counted
from workspace.models import Project

UNKNOWN = "unknown"


class Stratifier(NamedTuple):
    label: str
    field: str | Expression
    name: Callable[[Any], str] = str

    def stratum(self, value: Any) -> str:
        return self.name(value) if value else UNKNOWN


def _length_band(turns: int) -> str:
    return "1 turn" if turns == 1 else "2 turns" if turns == 2 else "3 to 5 turns" if turns <= 5 else "6 turns or more"


STRATA = {
    "source": Stratifier("source", "conversation__source__name"),
    "model": Stratifier("model", "conversation__model"),
    "language": Stratifier("language", "conversation__language"),
    "programming_language": Stratifier("main programming language", "programming_languages", lambda names: names[0]),
    "turns": Stratifier("number of turns", "turn_count", _length_band),
    "month": Stratifier("month", "conversation__started_at", lambda time: f"{time.astimezone(UTC):%Y-%m}"),
}


def strata_of(project: Project) -> dict[str, Stratifier]:
    """All the ways in which the project's sessions can be grouped."""
    return STRATA | {PREFIX + name: _by_metadata(name) for name in metadata_names(project)}


def stratifier_for(project: Project, key: str) -> Stratifier:
    if key.startswith(PREFIX):
        return _by_metadata(checked_metadata_name(project, key.removeprefix(PREFIX)))
    if key not in STRATA:
        raise InputError(f"Sessions are grouped by {', '.join(STRATA)} or {PREFIX}NAME, and not by “{key[:80]}”.")
    return STRATA[key]


def _by_metadata(name: str) -> Stratifier:
    return Stratifier(name, MetadataValue(name, "conversation__metadata"))


def frame_of(project: Project, filters: Filters, leave_out: Sequence[Sample], stratify_by: str) -> dict[str, str]:
    """`{session id: stratum}`. Leaving a sample out goes by its turns, so it holds after a new split too."""
    seen: defaultdict[int, set[int]] = defaultdict(set)
    earlier = SampledSession.objects.filter(sample__in=leave_out)
    for conversation, turns in earlier.values_list("session__conversation", "session__turn_numbers"):
        seen[conversation].update(turns)
    sessions = filtered_sessions(project, filters)
    near = sessions.filter(conversation__in=earlier.values("session__conversation"))
    rows = near.values_list("key", "conversation", "turn_numbers")
    left_out = {key for key, conversation, turns in rows if seen[conversation].intersection(turns)}
    # A later reading may number its turns anew, so all of such a chat is left out.
    reread = earlier.filter(session__conversation__replaced_by__isnull=False)
    left_out.update(
        sessions.filter(conversation__in=reread.values("session__conversation__replaced_by")).values_list(
            "key", flat=True
        )
    )
    stratifier = stratifier_for(project, stratify_by) if stratify_by else None
    return {
        key: "" if stratifier is None else stratifier.stratum(value)
        for key, value in sessions.values_list("key", stratifier.field if stratifier else "pk").iterator(5000)
        if key not in left_out
    }


def frame_in_words(project: Project, filters: Filters, leave_out: Sequence[Sample]) -> str:
    source = project.sources.filter(pk=filters.source or 0).first()
    clauses = [
        (filters.min_turns or 0) > 1 and f"of at least {filters.min_turns} turns",
        filters.max_turns is not None and f"of at most {counted(filters.max_turns, 'turn')}",
        source and f"from the source “{source.name}”",
        filters.simulated and "from simulations",
        filters.model and f"with the model {filters.model}",
        filters.language and f"in {filters.language}",
        filters.programming_language and f"that use {filters.programming_language}",
        filters.query and f"whose conversation matches the search “{filters.query}”",
        filters.tool and f"whose conversation uses {filters.tool}",
        filters.file and f"whose conversation touches a file like “{filters.file}”",
        filters.has_edit and "whose conversation has an edit",
        filters.has_failure and "whose conversation has a failed step",
        filters.has_rejection and "whose conversation has a rejected step",
        *(f"whose {name} is “{'” or “'.join(values)}”" for name, values in filters.metadata.items()),
        filters.within is not None and f"of {counted(len(filters.within), 'listed conversation')}",
        *(f"that share no turn with the sample “{sample.name}”" for sample in leave_out),
    ]
    return f"Coding sessions {', '.join(str(clause) for clause in clauses if clause)}".strip()
