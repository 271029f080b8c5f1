"""Chat tables, with a row a message or a row a turn. Flat JSON and Parquet records are read as such rows too."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import islice
from typing import IO, NamedTuple

from smellsort.chat import Conversation
from smellsort.errors import InputError
from smellsort.readers.grouping import grouped
from smellsort.readers.messages import plain_text, role_of
from smellsort.readers.metadata import Keeper
from smellsort.readers.records import Fields, Format, Found, Log, Skip, attempt
from smellsort.readers.times import moment, puts_day_first
from smellsort.readers.turns import Message, conversation, turn_numbers
from smellsort.tables import Column, ColumnError, Row, Table, open_table
from smellsort.tables.columns import AND, folded, match_columns, missing_columns
from smellsort.tables.rows import tidy


def _column(key: str, synonyms: str, *, required: bool = True, verbatim: bool = False) -> Column:
    return Column(key, tuple(synonyms.split()), required, verbatim)


_ID = _column(
    "conversation_id",
    "chat_id conv_id conversation_hash dialogue_id dialog_id thread_id session_id conversation chat dialogue dialog "
    "thread session conversation_no conversation_number chat_no chat_number convo_id conv id",
)
_EXTRAS = (
    _column(
        "order",
        "message_index message_order message_number message_no msg_index position seq sequence turn turn_id "
        "turn_index turn_number turn_no turn_idx round round_id round_number round_no step index idx",
        required=False,
    ),
    _column("model", "model_name llm", required=False),
    _column("timestamp", "created_at started_at time date", required=False),
)
_ROLE = _column("role", "speaker sender author from who actor participant author_role message_role type")
_CONTENT = _column("content", "message text message_text message_content utterance body value msg", verbatim=True)
_PROMPT = _column(
    "prompt",
    "user_prompt user_message user_input user_query question query instruction input request human user",
    verbatim=True,
)
_ANSWER = _column(
    "answer",
    "reply response assistant_message assistant_response assistant_reply model_response llm_response ai_response "
    "bot_response chatgpt_response completion output assistant chatgpt gpt bot ai",
    verbatim=True,
)
TEXT_COLUMNS = (_PROMPT, _ANSWER)
BY_MESSAGE = (_ID, _ROLE, _CONTENT, *_EXTRAS)
BY_TURN = (_ID, _PROMPT, _ANSWER, *_EXTRAS)
# Prompts and answers with no id are chats of one turn each, unless an unknown column might be the id.
_SINGLE_TURNS = (replace(_ID, required=False), _PROMPT, _ANSWER, *_EXTRAS)
COLUMN_KEYS = tuple(column.key for column in (_ID, _ROLE, _CONTENT, _PROMPT, _ANSWER, *_EXTRAS))
# A mapping gives the meaning of a table's own role under this and its name, as in `role:Kunde`.
ROLE_KEY = "role:"
ROLES = ("user", "assistant", "system", "tool")
_UNKNOWN_ROLE = re.compile(r"The role “(.+)” is not known")


# A row with its place and its metadata.
_PlacedRow = tuple[str, Row, dict[str, str]]


class _Entry(NamedTuple):
    where: str
    order: int | None
    messages: list[Message]
    model: str
    timestamp: str
    metadata: dict[str, str]


def open_chat_table(stream: IO[bytes], name: str, mapping: Mapping[str, str]) -> AbstractContextManager[Table]:
    layouts = (BY_TURN, _SINGLE_TURNS) if mapping.get("prompt") else (BY_MESSAGE, BY_TURN, _SINGLE_TURNS)
    return open_table(stream, *layouts, name=name, mapping=mapping)


def table_chats(table: Table, mapping: Mapping[str, str], row_limit: int | None, keeper: Keeper) -> Iterator[Found]:
    has_ids = _ID.key in table.columns
    others = {folded(header) for header in table.headers if header and header not in table.columns.values()}
    if not has_ids and _ID.key not in mapping and others.difference(map(folded, keeper.keep)):
        raise ColumnError.lacking(table.name, [_ID.key], table.headers)
    roles = {folded(key.removeprefix(ROLE_KEY)): role for key, role in mapping.items() if key.startswith(ROLE_KEY)}
    # A part of a joined id, such as a type, may be worth keeping by itself.
    is_joined = AND in mapping.get(_ID.key, "")
    used = [header for key, header in table.columns.items() if not (is_joined and key.startswith(_ID.key))]

    def kept(row: Row) -> dict[str, str]:
        if keeper.is_idle or row.problem:
            return {}
        return keeper.of_cells(dict(zip(table.headers, map(tidy, row.cells), strict=True)), used)

    return _conversations(((row.where, row, kept(row)) for row in islice(table, row_limit)), roles, has_ids)


def unknown_roles(skips: Iterable[Skip]) -> list[str]:
    return list(dict.fromkeys(found[1] for skip in skips if (found := _UNKNOWN_ROLE.match(skip.reason))))


def _conversations(rows: Iterable[_PlacedRow], roles: Mapping[str, str], has_ids: bool = True) -> Iterator[Found]:
    skips: list[Skip] = []
    date_orders: set[bool] = set()

    def entries() -> Iterator[tuple[str, _Entry]]:
        key = ""
        for where, row, metadata in rows:
            try:
                # Merged cells, and people who type, give the id on a chat's first row only.
                key = (row[_ID.key] or key) if has_ids else where
                if not key:
                    raise InputError("The row has no conversation id.")
                if (order := puts_day_first(row["timestamp"])) is not None:
                    date_orders.add(order)
                messages = _messages(row, roles)
                yield key, _Entry(where, row.integer("order"), messages, row["model"], row["timestamp"], metadata)
            except InputError as error:
                skips.append(Skip(where, re.sub(r"^Line \d+", "This row", str(error))))

    for key, group in grouped(entries()):
        day_first = True in date_orders if len(date_orders) == 1 else None
        yield from attempt(group[0].where, _conversation, key if has_ids else None, group, day_first)
    yield from skips


def _messages(row: Row, roles: Mapping[str, str]) -> list[Message]:
    if "prompt" in row.values:
        return [("user", row["prompt"], ""), ("assistant", row["answer"], "")]
    role = roles.get(folded(row["role"])) or role_of(row["role"])
    if role is None:
        raise InputError(f"The role “{row['role'][:40]}” is not known. Say whose it is (--role NAME=user).")
    return [(role, row["content"], "")]


def _conversation(key: str | None, entries: list[_Entry], day_first: bool | None) -> list[Conversation]:
    turns = {(entry.order, *entry.messages) for entry in entries if entry.order is not None and len(entry.messages) > 1}
    if len({turn[0] for turn in turns}) < len(turns):
        raise InputError(
            f"The id “{key}” has two different turns with one number, so it may stand for several chats. Name a column "
            "that tells them apart as a second part of the id (--column conversation_id=A --column conversation_id=B)."
        )
    places, order = [], -1
    for entry in entries:
        order = order if entry.order is None else entry.order
        places.append(order)
    # Where a column numbers turns, a prompt and its reply share a number. A shuffled file may have the reply first.
    roles: dict[int, list[str]] = {}
    for place, entry in zip(places, entries, strict=True):
        roles.setdefault(place, []).append(entry.messages[0][0])
    is_swapped = {place for place, pair in roles.items() if place >= 0 and pair == ["assistant", "user"]}
    ranked = sorted(
        zip(places, entries, strict=True),
        key=lambda pair: (pair[0], pair[0] in is_swapped and pair[1].messages[0][0] != "user"),
    )
    messages = [message for _, entry in ranked for message in entry.messages]
    model = next((entry.model for entry in entries if entry.model), "")
    started_at = moment(ranked[0][1].timestamp, day_first=day_first)
    chat = conversation(key, messages, model=model, started_at=started_at, metadata=_metadata(entries))
    orders = [entry.order for _, entry in ranked for _ in entry.messages]
    return [replace(chat, source_turns=_source_turns(orders, messages))]


def _metadata(entries: list[_Entry]) -> dict[str, str]:
    metadata: dict[str, str] = {}
    for name, value in (item for entry in entries for item in entry.metadata.items()):
        if metadata.setdefault(name, value) != value:
            raise InputError(
                f"The chat's rows have both “{metadata[name][:40]}” and “{value[:40]}” under “{name}”, but metadata "
                "has one value for each chat. Do not keep that column or, if these are several chats, make it a part "
                "of the id."
            )
    return metadata


def _source_turns(orders: list[int | None], messages: list[Message]) -> dict[str, int]:
    """A number that is used in several turns names none of them."""
    turns: dict[int, set[int]] = {}
    for order, number in zip(orders, turn_numbers(role for role, _, _ in messages), strict=True):
        if order is not None and number:
            turns.setdefault(order, set()).add(number)
    return {str(order): numbers.pop() for order, numbers in turns.items() if len(numbers) == 1}


def _layout_of(record: Fields) -> tuple[Sequence[Column], dict[str, int]] | None:
    for layout in (BY_MESSAGE, BY_TURN):
        positions = match_columns(list(record), layout, {})
        if missing_columns(positions, layout, {}):
            continue
        # Beside a role, a bare `id` is more likely the message's own than the conversation's.
        if layout is BY_TURN or (role_of(list(record.values())[positions["role"]]) and record.get("type") != "message"):
            return layout, positions
    return None


def gather(log: Log) -> Iterator[Found]:
    def rows() -> Iterator[_PlacedRow]:
        found: dict[tuple[str, ...], tuple[Sequence[Column], dict[str, int]] | None] = {}
        for number, (where, record) in enumerate(log, 1):
            fit = found[tuple(record)] = found.get(tuple(record)) or _layout_of(record)
            if fit is None:
                yield where, Row(number, (), {}, "lacks the id, role or text that the other records have"), {}
                continue
            cells = [str(value) if hasattr(value, "isoformat") else plain_text(value) for value in record.values()]
            texts = {column: cells[fit[1][column.key]] if column.key in fit[1] else "" for column in fit[0]}
            row = Row(number, (), {c.key: text if c.verbatim else tidy(text) for c, text in texts.items()})
            yield where, row, log.keeper.of_record(record)

    return _conversations(rows(), {})


FORMAT = Format("table", "Table (CSV, TSV, XLSX)", lambda record: _layout_of(record) is not None, gather=gather)
