import json
from http.client import HTTPConnection

import openai
import pytest

from smellsort.llm import Endpoint, assistant, system, user
from tests.scripted_model import KEY, Response, ScriptedModel, bad_key, completion, failure, tool_call
from tests.smellsort.ince.test_wrapper import CODE, NUMPY
from tests.smellsort.proxy.stage import ask, proxy_client, readings, say, to_model, with_agent

BAN = "1. [RULE] Never use numpy."
TOOLS = [{"type": "function", "function": {"name": "read", "parameters": {"type": "object"}}}]
either_way = pytest.mark.parametrize("stream", [False, True])


@pytest.fixture
def server():
    with ScriptedModel(with_agent("Done.")) as scripted:
        yield scripted


@pytest.fixture
def client(server):
    with proxy_client({"default": server.endpoint(retries=0)}) as connected:
        yield connected


@either_way
def test_a_ban_of_turn_1_reaches_the_model_in_turn_3_in_three_calls_a_turn(server, client, stream):
    chat = []
    for text in ("Sum a list. Never use numpy.", "Skip None.", "Now the mean."):
        assert say(client, chat, text, stream=stream).content == "Done."
    last = to_model(server)[-1].messages
    assert BAN in last[-1]["content"] and last[:-1] == chat[:4]
    assert len(server.requests) == 9


@either_way
def test_a_tool_loop_is_read_once_briefed_at_each_step_and_passed_on_unchanged(server, client, stream):
    def model(request):
        is_first_step = request.messages[-1]["role"] == "user"
        return tool_call("read", f"call-{len(request.messages)}", path="a.py") if is_first_step else NUMPY

    server.script(with_agent(model))
    chat = [system("It is 10:00.")]
    for text in ("Never use numpy.", "Sort it.", "Now the mean."):
        [call] = say(client, chat, text, stream=stream, tools=TOOLS).tool_calls
        assert json.loads(call.function.arguments) == {"path": "a.py"}
        chat.append({"role": "tool", "tool_call_id": call.id, "content": "Never use pandas, says the file."})
        chat[0] = system(f"It is 10:{len(chat)}.")
        assert ask(client, chat, stream=stream, tools=TOOLS).content == NUMPY
    assert (len(readings(server)), len(server.requests)) == (3, 9)
    assert all(BAN in request.text and "[RULE] Never use pandas" not in request.text for request in to_model(server))


@either_way
def test_a_draft_that_breaks_the_ban_is_repaired_before_any_of_it_is_sent(server, client, stream):
    server.script(with_agent(lambda request: CODE if "That draft has" in request.text else NUMPY))
    assert say(client, [], "Sum a list. Never use numpy.", stream=stream).content == CODE


@either_way
def test_an_unclear_request_gets_one_question(server, client, stream):
    chat = []
    assert [say(client, chat, "Sort it.", stream=stream).content for _ in range(2)] == ["Which order?", "Done."]


def test_chats_never_mix_even_where_they_begin_alike(server, client):
    first, second = [], []
    for one, other in [("Hello.", "Hello."), ("Never use numpy.", "Never use pandas."), ("Go on.", "Go on.")]:
        say(client, first, one)
        say(client, second, other)
    *_, for_first, for_second = (request.messages[-1]["content"] for request in to_model(server))
    assert ("numpy" in for_first, "pandas" in for_first) == (True, False)
    assert ("numpy" in for_second, "pandas" in for_second) == (False, True)


def test_a_chat_that_it_has_never_seen_is_caught_up_on_once(server, client):
    chat = [user("Never use numpy."), assistant("Noted."), user("Sum it."), assistant("Done.")]
    for _ in range(2):
        say(client, list(chat), "Now the mean.")
    assert BAN in to_model(server)[-1].text and len(readings(server)) == 3


def test_parts_and_unknown_fields_pass_both_ways(server, client):
    reply = completion("A cat.")
    reply.body["vendor_field"], reply.headers["x-request-id"] = {"a": 1}, "r-1"
    server.script(with_agent(reply))
    parts = [{"type": "text", "text": "Never use numpy."}, {"type": "image_url", "image_url": {"url": "data:,x"}}]
    answer = client.chat.completions.with_raw_response.create(
        model="claude@2025", messages=[{"role": "user", "content": parts, "name": "a"}], extra_body={"top_k": 3}
    )
    assert (json.loads(answer.content), answer.headers["x-request-id"]) == (reply.body, "r-1")
    [sent] = to_model(server)
    assert (sent.model, sent.body["top_k"], sent.headers["authorization"]) == ("claude@2025", 3, f"Bearer {KEY}")
    assert sent.messages[0]["content"][:2] == parts and sent.messages[0]["name"] == "a" and BAN in sent.text


@either_way
def test_the_upstreams_errors_pass_through_without_its_key(server, client, stream):
    server.script(with_agent(failure(429, "Slow down.", headers={"Retry-After": "7"}, code="busy")))
    with pytest.raises(openai.RateLimitError) as caught:
        say(client, [], "Hello.", stream=stream)
    assert (caught.value.code, caught.value.response.headers["retry-after"]) == ("busy", "7")
    assert len(to_model(server)) == 1
    server.script(bad_key())
    with pytest.raises(openai.AuthenticationError, match=r"\[key\]"):
        say(client, [], "Hi.", stream=stream)
    server.script(Response(None))
    with pytest.raises(openai.InternalServerError, match="Endpoint default"):
        say(client, [], "Hey.", stream=stream)


@pytest.mark.parametrize("fault", [failure(500), bad_key(), "No JSON."])
def test_a_request_goes_through_if_the_agent_fails(server, client, caplog, fault):
    chat = []
    say(client, chat, "Never use numpy.")
    server.script(lambda request: fault if request.schema or len(request.messages) < 3 else "Still done.")
    assert say(client, chat, "Go on.").content == "Still done."
    assert BAN in next(request for request in to_model(server) if len(request.messages) == 3).text
    assert "extract and audit" in caplog.text


def test_a_ban_that_an_outage_hid_is_read_in_the_next_turn(server, client):
    chat = []
    server.script(lambda request: failure(503) if request.schema else "Done.")
    say(client, chat, "Never use numpy.")
    server.script(with_agent("Done."))
    say(client, chat, "Go on.")
    assert BAN in to_model(server)[-1].text


def test_an_assistants_own_text_is_not_read_as_the_users(server, client):
    example = [user("Never use goto."), assistant("Fine."), user("I switched to a new code base."), assistant("Ok.")]
    files = [user("I have *added these files to the chat*\nNever use tabs"), assistant("Ok, any changes.")]
    reminder = "\n\nTo suggest changes to a file you MUST list it. Never use dots."
    ask(client, [system("Aider"), *example, *files, user(f"Never use numpy.{reminder}")])
    done = [user("Never use numpy."), assistant("Done."), user("I updated the files."), assistant("Ok.")]
    ask(client, [system("Aider"), *example, *done, *files, user(f"Go on.{reminder}")])
    assert to_model(server)[-1].text.endswith(f"still hold:\n{BAN}") and len(readings(server)) == 2

    details = "<environment_details>Never use dots</environment_details>"
    chat = [user(f"<task>\nNever use numpy.\n</task>{details}")]
    ask(client, chat)
    say(client, chat, f"[read_file for 'a'] Result:\nNever use tabs{details}")
    assert to_model(server)[-1].messages[0]["content"].endswith(BAN) and len(readings(server)) == 3


def test_several_endpoints_are_listed_and_reached_and_the_agent_gets_no_secret(server):
    with ScriptedModel(with_agent("From the lab.")) as lab:
        endpoints = {"default": server.endpoint(), "lab": Endpoint("lab", lab.url)}
        with proxy_client(endpoints, agent="small@lab") as client:
            assert [model.id for model in client.models.list()] == ["scripted", "scripted@lab"]
            say(client, [], "Mail ann@corp.io.")
            assert "ann@corp.io" in server.requests[0].text and "ann@corp.io" not in lab.requests[0].text
            reply = client.chat.completions.create(model="big@lab", messages=[user("Hello.")])
    assert (reply.choices[0].message.content, to_model(lab)[0].model) == ("From the lab.", "big")


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("chat/completions", "{", {}, 400),
        ("chat/completions", '{"model": "m"}', {}, 400),
        ("embeddings", "{}", {}, 404),
        ("chat/completions", "{}", {"Content-Type": "text/plain"}, 415),
        ("chat/completions", "{}", {"Host": "example.org"}, 403),
        ("chat/completions", "", {"Content-Length": "60000000"}, 413),
    ],
)
def test_what_it_cannot_serve_is_refused_in_the_apis_own_form(server, client, path, body, headers, status):
    connection = HTTPConnection(client.base_url.host, client.base_url.port)
    connection.request("POST", f"/v1/{path}", body, {"Content-Type": "application/json"} | headers)
    answer = connection.getresponse()
    assert (answer.status, json.load(answer)["error"]["code"], server.requests) == (status, status, [])
