"""The columns of a release's tables. Parquet's schema, the spreadsheets, the card and Croissant all follow them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from smellsort.codebook import Codebook
from smellsort.codebook.questions import session_codes

Kind = Literal["text", "integer", "number", "boolean", "texts"]


@dataclass(frozen=True)
class Column:
    """A column whose kind is a tuple of columns holds a list of such records."""

    name: str
    kind: "Kind | tuple[Column, ...]"
    description: str = ""


def _texts(*names: str) -> Iterable[Column]:
    return (Column(name, "text") for name in names)


_MARK = (
    *_texts("code", "rater", "quote", "side"),
    *(Column(name, "integer") for name in ("start", "end", "earlier_turn")),
    Column("note", "text"),
    *(Column(name, "integer") for name in ("step", "earlier_step")),
    Column("against_instructions", "boolean"),
)
_MARKS = (
    "Each has a code, rater, quote and note, and what it offends against; `start` and `end` count code points of its "
    "`side`. `step` names one of the turn's `actions` in the table of sessions, and the side `step` is its text."
)
_CONVERSATION = Column("conversation_id", "text", "The source's id for the conversation.")
_SESSION = Column("session_id", "text", "The turns of the conversation that work on one task.")
_TURN = Column("turn", "integer", "Counts from 1 within the conversation.")
_SPLIT = Column("split", "text", "train, validation or test.")
_WITHHELD = Column("text_withheld", "text", "Why the text is empty: internal, forbidden or withdrawn.")
_HASH = Column(
    "text_sha256", "text", "Where the text is withheld: the SHA-256 of the prompt, a line feed and the reply."
)
_PROVENANCE = (
    Column(
        "settled_by", "text", "agreed, single_rater, verdict, overruled or majority; else unresolved or needs_review."
    ),
    Column("labelled_by", "text", "person, model or mixed."),
    Column("raters", "integer", "How many rated it; over several rounds, the fewest."),
)

TURNS = (
    _CONVERSATION,
    _SESSION,
    _TURN,
    Column("prompt", "text", "What the user wrote."),
    Column("reply", "text", "What the assistant answered."),
    Column("labels", "texts", "The keys of the codes that are present."),
    Column("not_assessed", "texts", "The codes that nobody judged here. They are neither present nor absent."),
    Column("evidence", _MARK, f"The marks behind the labels. {_MARKS}"),
    *_PROVENANCE,
    Column("verdict_reason", "text", "The expert's reason, if there was a verdict."),
    _SPLIT,
    Column("model", "text", "The assistant in the conversation."),
    Column("language", "text", "The conversation's human language, where known."),
    Column("source", "text", "Where the conversation came from."),
    Column("round", "text", "The weightiest of the rounds that decided it."),
    Column("rounds", "texts", "All the rounds that decided one of its codes."),
    Column("sample", "text", "The sample that the round drew on."),
    Column("inclusion_probability", "number", "The session's chance of being in that sample."),
    Column("with_suggestions", "boolean", "Its raters saw a detector's suggestions."),
    Column("taxonomy_version", "integer", "The codebook version that the labels are given in."),
    Column("rated_on_version", "integer", "The version that the round's raters used."),
    _WITHHELD,
    _HASH,
)
# An unresolved turn has no `labels`, so that nothing can read it as clean.
UNRESOLVED = (
    *TURNS[:5],
    Column("agreed_labels", "texts", "The codes that are settled as present."),
    Column("disputed", "texts", "The codes on which raters or rounds differ."),
    Column("needs_review", "texts", "The codes that it may have, after a code of its was split or redefined."),
    *TURNS[6:],
)
RATINGS = (
    _CONVERSATION,
    _SESSION,
    _TURN,
    Column("round", "text", "The round in which it was rated."),
    Column("rater", "text", "A pseudonym, which holds within this release."),
    Column("rater_kind", "text", "person or model."),
    Column("labels", "texts", "The rater's codes, in the round's codebook version."),
    Column("covered", "texts", "The codes that the rater judged."),
    Column("marks", _MARK, f"A mark with no code is a fault that no code fits. {_MARKS}"),
    Column("in_doubt", "boolean", "The rater flagged doubt."),
    Column("seen_discussed", "boolean", "The rater had seen the session discussed."),
    Column("in_agreement", "boolean", "It counts in the round's agreement figures."),
    Column("taxonomy_version", "integer", "The round's codebook version."),
    _SPLIT,
)
_STEPS = Column("steps", tuple(_texts("kind", "name", "content")))
_ACTIONS = Column(
    "actions",
    (
        *(Column(name, "integer") for name in ("step", "at")),
        *_texts("kind", "tool"),
        Column("files", "texts"),
        Column("outcome", "text"),
        Column("by_sub_agent", "boolean"),
        Column("text", "text"),
    ),
)
SESSIONS = (
    _CONVERSATION,
    _SESSION,
    _SPLIT,
    Column("system", "text", "The conversation's system prompt."),
    Column(
        "turns",
        (_TURN, *_texts("prompt", "reply"), _STEPS, _ACTIONS, _HASH),
        "Every turn, labelled or not. `steps` are as the log has them, and `actions` join a call with its result.",
    ),
    _WITHHELD,
)
_SESSION_LABELS = Column("session_labels", "texts", "The keys of the codes that describe the whole session.")
_TURN_CODES_HEAD = (_CONVERSATION, _SESSION, _TURN, _SPLIT, *_PROVENANCE)
_HEAD_NAMES = {column.name for column in _TURN_CODES_HEAD}


def code_column(key: str) -> str:
    """A code's column in the table of turn by code. No key has a colon."""
    return f"code:{key}" if key in _HEAD_NAMES else key


def turn_code_columns(book: Codebook) -> tuple[Column, ...]:
    states = "present, absent, unresolved or not_assessed"
    notes = {"turn": "", "session": " It is about the session, and given on its first turn."}
    codes = (
        Column(code_column(c.key), "text", f"{c.name}: {states}.{notes[book.unit_of(c.key)]}") for c in book.labels
    )
    return (*_TURN_CODES_HEAD, *codes)


def study_columns(book: Codebook, metadata_names: Iterable[str]) -> tuple[Column, ...]:
    """What a turn's row gains from the codebook's questions, and from the conversations' metadata."""
    answers = (
        Column(f"answer:{question.key}", "text", f"{question.name}: {question.rule}. Empty where that is not settled.")
        for question in book.questions
        if question.is_exclusive
    )
    metadata = (Column(f"metadata:{name}", "text", "Kept from the conversation's source.") for name in metadata_names)
    return (*([_SESSION_LABELS] if session_codes(book.questions) else []), *answers, *metadata)
