"""What `smellsort dump` and its routes give, as JSON Lines."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from annotator.labels.blindness import Viewer, labelling_rounds, require_sight
from annotator.labels.queries import turn_states
from annotator.labels.states import Answer, TurnState
from annotator.models import Round
from ingest.explore.dumps import conversation_lines, json_line, session_lines
from ingest.explore.metadata import PREFIX, metadata_names
from smellsort.codebook.lineage import State
from smellsort.errors import InputError
from workspace.models import Project

DUMPS = ("conversations", "sessions", "labels")


def dump_lines(project: Project, what: str, viewer: Viewer, round: Round | None = None) -> Iterator[bytes]:
    """It refuses before its first line, since a table that lacks a hidden round would look whole."""
    if what != "labels":
        if round:
            raise InputError("Only labels are dumped by round.")
        return conversation_lines(project) if what == "conversations" else session_lines(project)
    if round and round.is_open_coding:
        raise InputError(f"“{round}” is open coding, which has notes and no labels.")
    rounds = [round] if round else list(labelling_rounds(project))
    for each in rounds:
        require_sight(viewer, each)
    return _label_lines(rounds, viewer, metadata_names(project))


def _label_lines(rounds: Sequence[Round], viewer: Viewer, names: list[str]) -> Iterator[bytes]:
    for round in rounds:
        for item, states in groupby(turn_states(round, viewer), key=lambda state: state.item):
            chat = item.session.conversation
            head = {"round": round.name, "conversation_id": chat.key}
            tail = {"session_id": item.session.key, "model": chat.model}
            tail |= {PREFIX + name: chat.metadata.get(name) for name in names}
            rows = (row for s in states for answer in (*s.answers, *s.set_aside) for row in _rows(s, answer))
            yield b"".join(json_line(head | row | tail) for row in rows)


def _rows(state: TurnState, answer: Answer) -> Iterator[dict[str, Any]]:
    """One for the turn and, where this turn holds the session's answers, one for the session."""
    of_session = state.session_keys
    for turn in (None, state.number):
        keys = [key for key in state.code_keys if (key in of_session) == (turn is None)]
        if covered := [key for key in keys if key in answer.covered]:
            is_settled = all(state.states[key] is not State.UNRESOLVED for key in keys)
            yield {
                "turn": turn,
                "annotator": answer.rater.name,
                "labels": [key for key in covered if key in answer.labels],
                "covered": covered,
                "settled": [key for key in state.labels if key in keys] if is_settled else None,
                "annotator_kind": answer.rater.kind,
                "in_doubt": answer.in_doubt,
                "seen_discussed": answer.seen_discussed,
            }
