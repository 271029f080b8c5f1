"""The turns behind one cell of the distribution table."""

from collections.abc import Iterator

import numpy as np

from annotator.labels.blindness import Viewer
from annotator.labels.listing import ListedTurn, listed
from annotator.labels.queries import turn_states
from detectors.prevalence.table import Table
from detectors.prevalence.units import BY_TURN, turn_names
from ingest.models import Session
from smellsort.errors import InputError


def turns_behind(table: Table, viewer: Viewer, code: str, group: str = "") -> list[ListedTurn]:
    """With no group, those of the column "All". A detector's cell holds its findings, whether corrected or not."""
    keys = [row.key for row in table.rows]
    if code not in keys or group not in ("", *table.groups):
        raise InputError("The table has no such cell. Open it again, as its labels may have changed.")
    places = list(_places(table, keys.index(code), group))
    sessions = Session.objects.only("conversation", "turn_numbers").in_bulk([pk for pk, _ in places])
    evidence = _evidence(table, viewer, code)
    turns = ((sessions[pk].conversation_id, sessions[pk].turn_numbers[at]) for pk, at in places)
    return [evidence.get(turn) or ListedTurn(*turn) for turn in turns]


def _places(table: Table, column: int, group: str) -> Iterator[tuple[int, int]]:
    """Each session's primary key with the turn's place in it."""
    for pk, each in table.observed.items():
        values = each.values[:, column]
        if table.question.unit == "session" and np.isnan(values).any():
            continue
        names = (
            list(turn_names([len(values)]))
            if table.question.by == BY_TURN
            else [table.session_groups[pk]] * len(values)
        )
        yield from (
            (pk, at) for at in np.flatnonzero(values == 1).tolist() if group in ("", table.column_of(names[at]))
        )


def _evidence(table: Table, viewer: Viewer, code: str) -> dict[tuple[int, int], ListedTurn]:
    run, round = table.question.run, table.question.round
    if run:
        rows = run.findings.filter(is_doubt=False, code=code)
        found = rows.values_list("session__conversation", "turn__number", "quote", "reason")
        turns = [ListedTurn(pk, number, [(quote, reason)], str(run)) for pk, number, quote, reason in found]
    else:
        turns = [listed(state, [code]) for state in turn_states(round, viewer) if code in state.labels] if round else []
    return {(turn.conversation, turn.turn): turn for turn in turns}
