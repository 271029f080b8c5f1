"""What the reader shows of an assignment."""

from collections.abc import Sequence
from typing import Any

from django.template.loader import render_to_string

from annotator.models import Assignment
from annotator.reader.lookups import turns_of
from annotator.rounds.locks import lock_reason
from smellsort import chat
from smellsort.errors import InputError
from smellsort.evidence import STEP_FIELDS
from smellsort.rendering import Snippet, changes, most_similar, render_diff, snippets
from smellsort.rendering.diff import count_changes

# Colouring is the slow part of rendering, so the turns after the first screenful get theirs as they come near.
COLOURED_CHARACTERS = 2_500


def session_content(assignment: Assignment) -> dict[str, Any]:
    """Of the labels it holds only the rater's own, and a calibration's gold answer once they have submitted."""
    session = assignment.item.session
    turns = session_turns(assignment)
    uncoloured = _uncoloured(turns)
    history = list(assignment.submissions.order_by("-pk")) if assignment.submitted_at else []
    submitted = history[0].answer if history else []
    locked = lock_reason(assignment)
    if locked and history and assignment.draft is not None:
        locked += " You had changed it without submitting again, and only what you submitted counts."
    return {
        **standing(assignment),
        "session": session.key,
        "model": session.conversation.model,
        "language": session.conversation.language,
        "turns": [turn.number for turn in turns],
        "html": turns_html(turns, system=session.conversation.system, uncoloured=uncoloured),
        "uncoloured": uncoloured,
        "changes": [
            _place(change.snippet) | _comparison(change.earlier, change.added, change.removed)
            for change in changes(turns)
        ],
        "answer": submitted if assignment.draft is None or (locked and history) else assignment.draft,
        "history": history,
        "suggestions": _suggestions(assignment),
        "locked": locked,
        "skip_reason": assignment.skip_reason,
        "seconds": assignment.seconds,
    }


def standing(assignment: Assignment) -> dict[str, Any]:
    shows_gold = assignment.item.round.is_calibration and assignment.state == Assignment.State.SUBMITTED
    return {
        "id": assignment.pk,
        "state": assignment.state,
        "revision": assignment.revision,
        "has_draft": assignment.draft is not None,
        "gold": assignment.item.gold if shows_gold else None,
    }


def session_turns(assignment: Assignment) -> list[chat.Turn]:
    return [turn.as_chat() for turn in turns_of(assignment.item.session)]


def turns_html(turns: Sequence[chat.Turn], *, system: str = "", uncoloured: Sequence[int] = ()) -> str:
    shown = [(turn, turn.number not in uncoloured) for turn in turns]
    return render_to_string("annotator/reader/turns.html", {"system": system, "turns": shown})


def code_diff(
    turns: Sequence[chat.Turn], *, turn: int, side: chat.Side, start: int, end: int, against: int | None = None
) -> dict[str, Any]:
    """The block at that place against the most similar in the turn `against`, or else in any earlier message."""
    blocks = snippets(turns)
    in_message = [block for block in blocks if (block.turn, block.side) == (turn, side)]
    text = next((candidate.text(side) for candidate in turns if candidate.number == turn), "")
    # Code that Markdown finds by its indent is not among the snippets.
    block = next((b for b in in_message if b.start <= start < b.end), Snippet(turn, side, start, text[start:end]))
    if not block.code:
        raise InputError("There is no code at that place in this session.")
    if against is None:
        candidates = [other for other in blocks if (other.turn, other.side == "reply") < (turn, side == "reply")]
    else:
        candidates = [other for other in blocks if other.turn == against and other != block]
    other = most_similar(block, candidates)
    if other is None:
        raise InputError("No code comes before this block." if against is None else f"Turn {against} has no code.")
    html = render_diff(other.code, block.code, start=block.start)
    return _place(block) | _comparison(other, *count_changes(other.code, block.code)) | {"html": html}


def _place(block: Snippet) -> dict[str, Any]:
    return {"turn": block.turn, "side": block.side, "start": block.start, "end": block.end}


def _comparison(other: Snippet, added: int, removed: int) -> dict[str, Any]:
    return {"against": other.turn, "against_side": other.side, "added": added, "removed": removed}


def _uncoloured(turns: Sequence[chat.Turn]) -> list[int]:
    numbers, before = [], 0
    for turn in turns:
        if before > COLOURED_CHARACTERS or turn.steps:
            numbers.append(turn.number)
        before += len(turn.prompt) + len(turn.reply)
    return numbers


def _suggestions(assignment: Assignment) -> list[dict[str, Any]]:
    if not assignment.item.round.shows_suggestions:
        return []
    fields = ("detector", "code_key", "reason", "quote", "quote_side", "quote_start", "quote_end", *STEP_FIELDS)
    rows = assignment.item.suggestions.order_by("pk").values("turn__number", "earlier_turn_number", *fields)
    return [dict(row) for row in rows]
