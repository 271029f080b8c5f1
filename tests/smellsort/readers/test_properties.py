import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smellsort.course import course
from smellsort.readers.formats.openai import as_record
from tests.agent_logs import LOGS
from tests.smellsort.readers.files import lines, read
from tests.smellsort.readers.test_containers import CONTAINERS

SEEDED = settings(derandomize=True, deadline=None, max_examples=120)
WORDS = [
    "id",
    "conversation",
    "conversation_hash",
    "conversation_id",
    "conversations",
    "messages",
    "role",
    "content",
    "from",
    "value",
    "mapping",
    "parent",
    "message",
    "author",
    "parts",
    "chat_messages",
    "sender",
    "text",
    "type",
    "payload",
    "parentUuid",
    "sessionId",
    "Sources",
    "ChatgptSharing",
    "Conversations",
    "conversation_input",
    "prompt",
    "answer",
    "user",
    "assistant",
    "tool_use",
    "response_item",
    "model",
    "timestamp",
    "tool_calls",
    "x_0",
]
WORD = st.sampled_from(WORDS)
VALUES = st.recursive(
    WORD | st.sampled_from([None, True, 0, 1e300, "", "\0\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORD, inner, max_size=5),
    max_leaves=12,
)
MESSAGES = st.lists(
    st.fixed_dictionaries(
        {
            "role": st.sampled_from(["user", "assistant", "system", "tool", "function_call", "critic"]),
            "content": st.none() | st.text(st.sampled_from("a \n\0\ud800é"), max_size=3),
        }
    ),
    max_size=8,
)


def assert_storable(saved):
    chats, skips = read(saved)
    assert all(skip.where and skip.reason.encode() for skip in skips)
    for chat in chats:
        assert b"\\u0000" not in json.dumps(as_record(chat), ensure_ascii=False).encode().replace(b"\\\\", b"")
        assert b"\0" not in "".join(part.text for turn in chat.turns for part in course(turn)).encode()


@SEEDED
@given(
    st.sampled_from([b"", b"{", b"[{", b"\x1f\x8b", b"PK\x03\x04", b"PAR1", b"\xff\xfe", b"id,role,content\n"]),
    st.binary(),
)
def test_no_bytes_crash_a_reader(start, rest):
    assert_storable(start + rest)


@SEEDED
@given(st.sampled_from(sorted(CONTAINERS)), st.randoms(use_true_random=False))
def test_no_damage_crashes_a_reader(name, random):
    saved = bytearray(CONTAINERS[name])
    for _ in range(3):
        saved[random.randrange(len(saved))] = random.randrange(256)
    assert_storable(bytes(saved))


@SEEDED
@given(st.lists(st.dictionaries(WORD, VALUES, max_size=6), max_size=3))
def test_no_shape_of_record_crashes_a_reader(records):
    assert_storable(lines(*records))


@SEEDED
@given(MESSAGES)
def test_a_dump_reads_back_as_the_same_conversation(messages):
    chats, _ = read(lines({"messages": messages, "started_at": 1e9, "language": "French"}))
    assert read(lines(*map(as_record, chats))) == (chats, [])


def places(value):
    """Each container within a JSON value, with each of its keys."""
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("name", LOGS)
@settings(SEEDED, max_examples=60)
@given(st.lists(VALUES, min_size=1, max_size=3), st.randoms(use_true_random=False))
def test_no_change_to_an_agents_log_crashes_its_reader(name, values, random):
    rows = LOGS[name].splitlines()
    if name in ("aider", "specstory"):
        for _ in values:
            rows[random.randrange(len(rows))] = random.choice(rows)
        assert_storable(b"\n".join(rows))
        return
    records = [json.loads(row) for row in rows]
    for value in values:
        container, key = random.choice(list(places(records)))
        container[key] = json.loads(json.dumps(value))
    assert_storable(lines(*records))
