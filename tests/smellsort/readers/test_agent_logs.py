import io

import pytest

from smellsort.course import Action, actions, course
from smellsort.readers import ChatReader, Skip, read_chats
from smellsort.readers.formats.openai import as_record
from tests.agent_logs import ASKED, BLOCK, CORRECTED, LOGS, NEW, REJECTION, ClaudeLog, codex_says, text
from tests.needs import shared_data
from tests.smellsort.readers.files import lines, only, read, texts, zipped


def prompts(log):
    return [turn.prompt for turn in only(log.saved).turns]


def left_out(saved):
    reader = ChatReader()
    list(reader.read(io.BytesIO(saved), "log"))
    return dict(+reader.left_out)


@pytest.mark.parametrize("name", LOGS)
def test_every_agents_log_tells_the_same_story(name):
    reader = ChatReader()
    (chat,) = reader.read(io.BytesIO(LOGS[name]), "log")
    assert reader.formats_seen == {name}
    assert texts(chat) == [(ASKED, "Looking.\n\nSorted."), (CORRECTED, "Reversed.")]
    looking, edit, done = course(chat.turns[0])[:3]
    assert (looking.text, edit.files, done.text) == ("Looking.", ("sort.py",), "Sorted.")
    assert f"+{NEW}" in edit.text.splitlines()
    assert chat.metadata["tool"] == {"specstory": "claude-code"}.get(name, name)
    assert "ACCOUNT" not in repr(chat)
    assert only(lines(as_record(chat))) == chat


@pytest.mark.parametrize("name", LOGS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_log_saved_on_windows_and_zipped_reads_the_same(name, encoding):
    saved = LOGS[name].decode().replace("\n", "\r\n").encode(encoding)
    assert only(zipped({"log": saved, "notes.txt": "x"})).turns == only(LOGS[name]).turns


def test_the_tool_and_its_surroundings_become_metadata_without_the_path():
    about = only(LOGS["claude-code"]).metadata
    assert about == {
        "tool": "claude-code",
        "tool_version": "2.1.0",
        "project": "shop",
        "branch": "main",
    }
    codex = only(LOGS["codex"])
    assert (codex.metadata["project"], codex.system) == ("shop", "Never print.")
    assert left_out(LOGS["codex"]) == {"tool_messages": 4}


def working():
    return ClaudeLog().user("Go.").says("Working.")


def test_words_typed_on_a_rejection_are_the_next_prompt():
    chat = only(working().edits("a.py", "a", "b", REJECTION + "No YAML.", is_error=True).says("Right.").saved)
    assert texts(chat) == [("Go.", "Working."), ("No YAML.", "Right.")]
    (edit,) = actions(chat.turns[0])
    assert (edit.outcome, "YAML" in edit.text) == ("rejected", False)


@pytest.mark.parametrize(
    "queue",
    [
        lambda log: log.queues("enqueue", "Wait.").queues("remove"),
        lambda log: log.queues("enqueue", "Wait.").queues("dequeue").user("Wait."),
        lambda log: log.line("attachment", attachment={"type": "queued_command", "prompt": "Wait."}),
        lambda log: (
            log.queues("enqueue", "Wait.")
            .queues("remove")
            .line("attachment", attachment={"type": "queued_command", "prompt": "Wait."})
        ),
        lambda log: log.queues("enqueue", "<task-notification>").queues("enqueue", "Wait.").queues("remove"),
        lambda log: log.queues("enqueue", "/model").queues("remove").user("Wait."),
    ],
)
def test_a_queued_message_is_one_prompt(queue):
    assert prompts(queue(working()).says("Right.")) == ["Go.", "Wait."]


def test_a_message_that_never_left_the_queue_is_counted():
    log = working().queues("enqueue", "Never mind.")
    assert (prompts(log), left_out(log.saved)) == (["Go."], {"unsent_messages": 1})


def test_a_slash_command_is_a_prompt_if_it_reaches_the_model():
    log = working().user("<command-name>/model</command-name><command-args>big</command-args>")
    log.user("<local-command-stdout>Set</local-command-stdout>").user("<command-name>/init</command-name>").says(
        "Done."
    )
    log.user("<command-name>/plan</command-name><command-args>add limits</command-args>")
    assert prompts(log) == ["Go.", "/init", "/plan add limits"]


def test_a_sub_agents_steps_are_nested_under_the_call_that_started_it(tmp_path):
    main = working().calls("Task", {"prompt": "Fix b."}, details={"agentId": "x"}).says("Done.")
    side = ClaudeLog().user("Fix b.", isSidechain=True, agentId="x").edits("b.py", "a", "b", isSidechain=True)
    (tmp_path / "s/subagents").mkdir(parents=True)
    (tmp_path / "s.jsonl").write_bytes(main.saved)
    (tmp_path / "s/subagents/agent-x.jsonl").write_bytes(side.saved)
    (chat,) = read_chats(tmp_path)
    task, edit = (part for part in course(chat.turns[0]) if isinstance(part, Action))
    assert (len(chat.turns), edit.agent, edit.files) == (1, task.call_id, ("b.py",))


def test_a_log_of_a_codex_sub_agent_is_no_chat():
    header = {"type": "session_meta", "payload": {"id": "c", "source": {"subagent": "review"}}}
    saved = lines(header, codex_says("user", "Review."))
    assert (read(saved)[0], left_out(saved)) == ([], {"subagent_logs": 1})


def test_aider_has_many_chats_a_file_and_reports_how_an_edit_went():
    second = (
        "# aider chat started at 2026-01-03 00:00:00\n\n#### /ask Why?  \n\n#### Why?  \n\n"
        f"#### A heading\n> A quote\n\n#### Fix it.  \n\na.py\n{BLOCK}\n\n"
        "> SearchReplaceNoExactMatch: failed to exactly match lines in a.py  \n"
    )
    (first, chat), _ = read(LOGS["aider"] + second.encode())
    assert (first.id, texts(chat)[0]) == ("aider-2026-01-02-030405", ("/ask Why?", "#### A heading\n> A quote"))
    assert (actions(first.turns[0])[0].outcome, actions(chat.turns[1])[0].outcome) == ("done", "failed")
    assert "trailing spaces" in read(LOGS["aider"].replace(b"  \n", b"\n"))[1][0].reason


def test_open_webui_follows_the_branch_that_was_showing():
    nodes = {
        "q": {"role": "user", "content": "Go."},
        "a": {"parentId": "q", "role": "assistant", "content": '<details type="reasoning">Hm</details>Kept'},
        "b": {"parentId": "q", "role": "assistant", "content": "Other", "timestamp": 9},
    }
    assert texts(only([{"id": "c", "chat": {"history": {"messages": nodes, "currentId": "a"}}}])) == [("Go.", "Kept")]


@pytest.mark.parametrize(
    "record",
    [
        {"messages": [{"role": "user", "parts": [text("Go.")]}, {"role": "model", "parts": [{"text": "Gone."}]}]},
        {
            "messages": [{"role": "user", "content": "Go."}],
            "response": {"choices": [{"message": {"role": "assistant", "content": "Gone."}}]},
        },
    ],
)
def test_other_shapes_of_messages(record):
    assert texts(only(record)) == [("Go.", "Gone.")]


@pytest.mark.parametrize(
    ("first", "named"),
    [
        ({"type": "session.start", "data": {}}, "Copilot CLI"),
        ({"type": "user", "parentUuid": None, "sessionId": "s", "message": {"parts": []}}, "Qwen"),
        ({"role": "user", "content": "Go."}, "“wibble”"),
    ],
)
def test_a_log_of_an_unknown_tool_is_refused_and_not_half_read(first, named):
    chats, (skip,) = read(lines(first, {"type": "wibble"}, {"role": "assistant", "content": "Gone."}))
    assert (chats, named in skip.reason) == ([], True)


@pytest.mark.parametrize("name", ["claude-code", "codex", "cursor", "gemini-cli"])
def test_a_log_that_is_cut_off_gives_its_whole_lines(name):
    (chat,), (skip,) = read(LOGS[name][:-9])
    assert (texts(chat)[-1], skip.where.startswith("line")) == ((CORRECTED, ""), True)


@pytest.mark.parametrize(
    ("path", "turns"),
    [
        *((f"claude-code-{kind}.jsonl", [2]) for kind in ("queued", "queue-operation", "rejection", "command")),
        *((path, [2]) for path in ("codex-added-context.jsonl", "cursor.jsonl", "cline", "gemini-cli.json")),
        *((path, [2]) for path in ("specstory.md", "copilot-chat.json")),
        *((path, [1]) for path in ("gemini-cli.jsonl", "open-webui.json", "opencode.json", "responses-items.jsonl")),
        *(("request-log.jsonl", [1]), ("role-parts.jsonl", [1, 1]), ("aider", [2, 1])),
    ],
)
def test_reported_files(path, turns):
    found = list(read_chats(shared_data(f"reported/chats/{path}")))
    assert not any(isinstance(item, Skip) for item in found)
    assert [len(chat.turns) for chat in found] == turns
    assert all(turn.prompt and turn.reply for chat in found for turn in chat.turns)
