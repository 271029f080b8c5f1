import io
import json
from datetime import UTC, datetime

import pytest

from smellsort.chat import Conversation, Step
from smellsort.readers import ChatReader, read_chats
from smellsort.tables import xlsx_bytes
from tests.needs import shared_data
from tests.smellsort.readers.files import lines, only, read, said, texts


@pytest.mark.parametrize(
    ("extra", "name"),
    [
        ({"conversation_hash": "h"}, "wildchat"),
        ({"conversation_id": "h", "toxic": False}, "wildchat"),
        ({"conversation_id": "h"}, "lmsys"),
    ],
)
def test_wildchat_and_lmsys_are_told_apart(extra, name):
    reader = ChatReader()
    (chat,) = reader.read(io.BytesIO(lines({**extra, "conversation": said("a", "b")})), "f")
    assert (chat.id, reader.formats_seen) == ("h", {name})


@pytest.mark.parametrize("stamp", ["2023-04-09 10:00:00", "2023-04-09T12:00:00+02:00", 1681034400000])
def test_wildchat_keeps_no_personal_fields(stamp):
    private = {"hashed_ip": "SECRET", "header": {"user-agent": "SECRET"}, "country": "SECRET"}
    messages = [message | private for message in said("a", "b", "", "d")]
    chat = only({"conversation_hash": "h", "timestamp": stamp, "conversation": messages, **private})
    assert texts(chat) == [("a", "b"), ("", "d")]
    assert chat.started_at == datetime(2023, 4, 9, 10, tzinfo=UTC)
    assert "SECRET" not in repr(chat)


def test_openai_roles_parts_and_tool_calls():
    messages = [
        {"role": "developer", "content": "Be brief."},
        {"role": "assistant", "content": "Hi"},
        {"role": "user", "content": [{"type": "text", "text": "Look"}, {"type": "image_url"}, {"type": "hologram"}]},
        {"role": "user", "content": "please"},
        {"role": "assistant", "content": None, "tool_calls": [{"function": {"name": "ls", "arguments": "{}"}}]},
        {"role": "tool", "content": "a.py"},
        {"role": "assistant"},
        {"role": "assistant", "content": "One file."},
        {"role": "user", "content": "Thanks"},
    ]
    chat = only({"messages": messages})
    assert texts(chat) == [("", "Hi"), ("Look\n\n[image]\n\n[hologram]\n\nplease", "One file."), ("Thanks", "")]
    assert (chat.system, chat.turns[1].steps) == ("Be brief.", (Step("call", "ls", "{}"), Step("result", "", "a.py")))
    assert chat.id == only({"messages": messages, "model": "other"}).id != only({"messages": messages[1:]}).id


def piece(key, *values, start=0):
    return {
        "id": key,
        "conversations": [{"from": ("human", "bing")[i % 2], "value": v} for i, v in enumerate(values, start)],
    }


def test_sharegpt_pieces_rejoin_by_offset_wherever_they_lie():
    pieces = [piece("x_3", "d", "e", "f", start=1), piece("y", "q", "r"), piece("x_0", *"abcd"), piece("x_6")]
    (whole, other), skips = read(pieces)
    assert (whole.id, texts(whole), other.id, skips) == ("x", [("a", "b"), ("c", "d"), ("e", "f")], "y", [])


def test_sharegpt_ids_that_only_look_like_pieces_stay_apart():
    chats, _ = read([piece(f"chat_{n}", f"q{n}", f"a{n}") for n in range(3)])
    assert [(chat.id, len(chat.turns)) for chat in chats] == [("chat_0", 1), ("chat_1", 1), ("chat_2", 1)]


def test_sharegpt_page_html_becomes_markdown_and_other_html_stays():
    page = (
        '<div class="markdown prose"><p>Use <code>a_b</code>:</p><pre><div><span>python</span><button>Copy code'
        '</button><code class="hljs language-python"><span>if</span> a &lt; b:\n    pass\n</code></div></pre></div>'
    )
    chat = only([piece("x", "<p>mine</p>", page, "more", "<div>snippet</div>")])
    assert texts(chat) == [
        ("<p>mine</p>", "Use `a_b`:\n\n```python\nif a < b:\n    pass\n```"),
        ("more", "<div>snippet</div>"),
    ]


def node(parent, role, text, **more):
    content = {"content_type": "text", "parts": [text]} if isinstance(text, str) else text
    return {"parent": parent, "message": {"author": {"role": role}, "content": content, "metadata": None, **more}}


@pytest.mark.parametrize(("current", "reply"), [("old", "Old"), (None, "```python\nprint(1)\n```\n\nDone")])
def test_chatgpt_follows_the_current_or_newest_branch(current, reply):
    canvas = json.dumps({"type": "code/python", "content": "print(1)"})
    mapping = {
        "root": {"parent": None, "message": None},
        "me": node("root", "user", {"content_type": "user_editable_context", "user_profile": "SECRET"}),
        "hid": node("me", "user", "SECRET", metadata={"is_visually_hidden_from_conversation": True}),
        "q": node("hid", "user", {"parts": [{"content_type": "image_asset_pointer"}, "Fix"]}),
        "canvas": node("q", "assistant", canvas, recipient="canmore.create_textdoc"),
        "new": node("canvas", "assistant", "Done", create_time=20, metadata={"model_slug": "m"}),
        "old": node("q", "assistant", "Old", create_time=10, metadata={"model_slug": "m"}),
    }
    chat = only([{"id": "c", "mapping": mapping, "current_node": current}])
    assert (texts(chat), chat.model) == ([("[image]\n\nFix", reply)], "m")


def test_chatgpt_walks_a_long_chat_and_a_loop():
    mapping = {str(n): node(str((n - 1) % 3000), ("user", "assistant")[n % 2], "x") for n in range(3000)}
    assert len(only([{"mapping": mapping, "current_node": "2999"}]).turns) == 1500


@pytest.mark.parametrize(("leaf", "reply"), [("b", "First"), (None, "```js\nf()\n```")])
def test_claude_branches_attachments_and_artifacts(leaf, reply):
    artifact = {"type": "tool_use", "name": "artifacts", "input": {"content": "f()", "language": "js"}}
    pasted = [{"file_name": "a.py", "extracted_content": "x = 1"}]
    messages = [
        {"uuid": "a", "sender": "human", "text": "Why?", "content": [], "attachments": pasted},
        {
            "uuid": "c",
            "parent_message_uuid": "a",
            "sender": "assistant",
            "text": None,
            "content": [artifact],
            "created_at": "2025-01-02",
        },
        {"uuid": "b", "parent_message_uuid": "a", "sender": "assistant", "text": "First", "created_at": "2025-01-01"},
    ]
    chat = only([{"uuid": "u", "chat_messages": messages, "current_leaf_message_uuid": leaf}])
    assert texts(chat) == [("Why?\n\n[file: a.py]\n\n```\nx = 1\n```", reply)]


def test_claude_code_keeps_only_what_the_person_typed_as_prompts():
    def line(role, content, **more):
        return {"type": role, "parentUuid": None, "sessionId": "s", "message": {"content": content}, **more}

    log = lines(
        {"type": "summary", "leafUuid": "x"},
        line("user", "Caveat", isMeta=True),
        line("user", "<command-name>/clear</command-name>"),
        line("user", "<system-reminder>r</system-reminder>Fix it"),
        line("assistant", [{"type": "text", "text": "Looking."}]),
        line("assistant", [{"type": "tool_use", "name": "Read", "input": {}}]),
        line("user", [{"type": "tool_result", "content": "code"}]),
        line("user", "Explore", isSidechain=True),
        line("assistant", [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "Fixed."}]),
        line("user", [{"type": "text", "text": "[Request interrupted by user]"}]),
    )
    chat = only(log)
    assert (chat.id, texts(chat), len(chat.turns[0].steps)) == ("s", [("Fix it", "Looking.\n\nFixed.")], 2)


def test_codex_reads_each_message_once():
    def item(role, text):
        return {"type": "response_item", "payload": {"role": role, "content": [{"type": "input_text", "text": text}]}}

    events = [
        {"type": "event_msg", "payload": {"type": "user_message", "message": "Go"}},
        {"type": "event_msg", "payload": {"type": "agent_message", "message": "Gone"}},
    ]
    opening = [{"type": "session_meta", "payload": {"id": "s"}}, item("user", "<environment_context>x")]
    both = only(lines(*opening, item("user", "Go"), *events, item("assistant", "Gone")))
    assert (both.id, texts(both)) == ("s", [("Go", "Gone")])
    assert only(lines(*opening, *events)) == both


@pytest.mark.parametrize("answer", ["Try:[CODE_BLOCK_0]", "Try:\n```sh\nls \\1\n```"])
def test_devgpt_has_its_code_exactly_once(answer):
    code = [{"ReplaceString": "[CODE_BLOCK_0]", "Type": "sh", "Content": "ls \\1\n"}]
    share = {"URL": "https://x/1", "Conversations": [{"Prompt": "How?", "Answer": answer, "ListOfCode": code}]}
    chat = only({"Sources": [{"ChatgptSharing": [{"URL": "gone", "Status": 404}, share]}]})
    assert (chat.id, texts(chat)) == ("https://x/1", [("How?", "Try:\n```sh\nls \\1\n```")])


def test_wildbench():
    chat = only([{"id": 0, "session_id": "s", "conversation_input": said("a", "b", "c")}])
    assert (chat.id, texts(chat)) == ("0", [("a", "b"), ("c", "")])


@pytest.mark.parametrize(
    "saved",
    [
        b"id,role,content\n7,user,a\n7,assistant,NA\n8,user,x\n7,user,c\n7,assistant,007",
        b"Chats\n\nChat ID;round_id;Speaker;message\n7.0;1;Bot;007\n7;1;Human;c\n7;0;Human;a\n7;0;Bot;NA\n8;0;Human;x",
        b"conversation\tPrompt\tAnswer\n7\ta\tNA\n\tc\t007\n8\tx\t",
        xlsx_bytes(
            {"s": (["id", "turn", "prompt", "answer"], [[7, 2, "c", "007"], [7, 1, "a", "NA"], [8, 1, "x", None]])}
        ),
        lines(
            *({"chat_id": k, "prompt": p, "answer": a} for k, p, a in [(7, "a", "NA"), (8, "x", None), (7, "c", "007")])
        ),
    ],
    ids=range(5),
)
def test_chat_tables(saved):
    chats, skips = read(saved)
    assert ([(c.id, texts(c)) for c in chats], skips) == ([("7", [("a", "NA"), ("c", "007")]), ("8", [("x", "")])], [])


def test_a_table_with_unknown_names_needs_a_mapping_and_a_bad_row_is_reported():
    saved = b"Ticket,Side,Said\n1,user,a\n1,narrator,b\n"
    assert "Its columns are: “Ticket”, “Side”, “Said”" in read(saved)[1][0].reason
    (chat,), (skip,) = read(saved, mapping={"conversation_id": "Ticket", "role": "Side", "content": "Said"})
    assert (texts(chat), skip.where) == ([("a", "")], "line 3")
    assert "narrator" in skip.reason


@pytest.mark.parametrize(
    ("path", "chats", "turns"),
    [
        ("wildchat.jsonl", 541, 2223),
        ("chatgpt", 2, 5),
        ("claude", 4, 8),
        ("claude-code/experiments-ideas", 1, 7),
        ("claude-code", 5, 11),
        ("codex", 3, 8),
    ],
)
def test_real_logs(path, chats, turns):
    found = list(read_chats(shared_data(f"chats/{path}")))
    assert all(isinstance(item, Conversation) for item in found)
    assert (len(found), sum(len(chat.turns) for chat in found)) == (chats, turns)
