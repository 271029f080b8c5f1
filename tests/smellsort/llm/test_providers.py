"""What real servers do, as their documentation and their users' reports describe it."""

import json

import pytest
from pydantic import BaseModel

from smellsort.errors import InputError
from smellsort.llm import (
    Budget,
    CallError,
    CapReachedError,
    ContextOverflowError,
    Endpoint,
    EndpointError,
    MemoryStore,
    RefusalError,
    assistant,
    load_endpoints,
    user,
)
from smellsort.llm.connection import FAILURES_BEFORE_STOPPING
from smellsort.llm.failures import read_failure
from smellsort.llm.probe import probe
from tests.scripted_model import KEY, Response, ScriptedModel, completion, failure

HELLO = [user("Hello")]
NOW = {"Retry-After": "0"}


class Answer(BaseModel):
    count: int


def counting(text="Fine.", **usage):
    response = completion(text)
    response.body["usage"] = usage
    return response


def ollama(context=4096, text="Fine."):
    """A token for each word. It drops the oldest messages, and then cuts what is left."""

    def answer(request):
        sizes = [len(message["content"].split()) + 4 for message in request.messages]
        while len(sizes) > 1 and sum(sizes) > context:
            sizes.pop(0)
        response = counting(text, prompt_tokens=min(sum(sizes), context), completion_tokens=2)
        response.body["system_fingerprint"] = "fp_ollama"
        return response

    return answer


def words(count):
    return " ".join(["the", "code", "is", "wrong"][number % 4] for number in range(count))


@pytest.mark.parametrize(
    "fault, said",
    [
        (completion("Half a rep", finish_reason="error"), "“error”"),
        (completion("", finish_reason="insufficient_system_resource"), "insufficient_system_resource"),
        (Response({"error": {"code": 502, "message": "Provider disconnected"}}), "Provider disconnected"),
        (
            Response({"choices": [{"message": {"content": "x"}, "error": {"message": "Upstream died"}}]}),
            "Upstream died",
        ),
    ],
)
def test_a_fault_with_status_200_is_no_answer_and_is_not_stored(fault, said):
    store = MemoryStore()
    with ScriptedModel(fault, "Whole.") as server:
        client = server.client(endpoint=server.endpoint(retries=0), store=store)
        with pytest.raises(CallError, match=said):
            client.chat(HELLO)
        assert store.exchanges == []
        assert client.chat(HELLO).text == "Whole."


@pytest.mark.parametrize("size", [4200, 9000])
def test_a_prompt_that_ollama_cut_is_an_overflow(size):
    with ScriptedModel(ollama()) as server:
        assert server.client().chat([user(words(4000))]).text == "Fine."
        with pytest.raises(ContextOverflowError, match=r"read only 4,096 .* OLLAMA_CONTEXT_LENGTH"):
            server.client().chat([user(words(size))])


def test_a_chat_whose_first_turn_ollama_dropped_is_an_overflow():
    chat = [user(words(1000)), assistant(words(2000)), user(words(1000))]
    with ScriptedModel(ollama()) as server:
        client = server.client()
        client.chat(chat)
        with pytest.raises(ContextOverflowError):
            client.chat([*chat, assistant(words(200)), user("Go on")])


def test_a_script_with_combining_marks_is_not_taken_for_a_cut_prompt():
    with ScriptedModel(ollama()) as server:
        assert server.client().chat([user("यह कोड काम नहीं करता " * 300)]).text == "Fine."


@pytest.mark.parametrize(
    "content, text",
    [
        ("<think>\nPerhaps ```x = 1```.\n</think>\n\nx = 2", "x = 2"),
        ("Let me see.\n```py\nx = 1\n```\nNo.\n</think>\nx = 2", "x = 2"),
        ("<think>It never ends", ""),
        ("Strip all up to `</think>` first.", None),
        ('```py\ntext.split("</think>")\n```', None),
        ("It prints <think>a</think> and stops.", None),
    ],
)
def test_reasoning_is_left_out_of_the_reply_and_kept_on_record(content, text):
    store = MemoryStore()
    with ScriptedModel(content) as server:
        assert server.client(store=store).chat(HELLO).text == (content if text is None else text)
    assert store.exchanges[0].reply.text == content


def test_an_endpoint_sends_extra_fields_and_changing_them_asks_again(tmp_path):
    store, file = MemoryStore(), tmp_path / "endpoints.toml"
    with ScriptedModel("Hi") as server:
        for value in ("false", "false", "true"):
            file.write_text(f'[qwen]\nbase_url = "{server.url}"\nextra_body = {{ enable_thinking = {value} }}')
            reply = server.client(endpoint=load_endpoints(file, {})["qwen"], store=store).chat(HELLO)
    assert [request.body["enable_thinking"] for request in server.requests] == [False, True]
    assert reply.settings == {"model": "scripted", "temperature": 0, "enable_thinking": True}


@pytest.mark.parametrize("extra", ['"x"', "{ stream = true }", "{ day = 2026-01-01 }"])
def test_extra_fields_that_cannot_be_sent_are_refused(tmp_path, extra):
    (file := tmp_path / "endpoints.toml").write_text(f'[qwen]\nbase_url = "http://localhost/v1"\nextra_body = {extra}')
    with pytest.raises(InputError, match="extra_body of endpoint qwen"):
        load_endpoints(file, {})


def test_dashscopes_throttle_is_waited_out_and_its_overflow_is_recognised():
    message = "You exceeded your current quota, see https://help.aliyun.com/zh/model-studio/error-code#token-limit"
    throttle = failure(429, message, headers=NOW, code="insufficient_quota")
    with ScriptedModel(throttle, "Hi", failure(400, "Range of input length should be [1, 30720]")) as server:
        assert server.client().chat(HELLO).text == "Hi"
        with pytest.raises(ContextOverflowError):
            server.client().chat(HELLO)


def test_geminis_thinking_counts_towards_the_cap():
    with ScriptedModel(counting(prompt_tokens=3, completion_tokens=20, total_tokens=5023)) as server:
        client = server.client(budget=Budget(max_tokens=1000))
        assert client.chat(HELLO).tokens == 5023
        with pytest.raises(CapReachedError):
            client.chat(HELLO)


def test_geminis_wait_is_read_from_the_body():
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "34s"}]
    body = [{"error": {"code": 429, "message": "Slow down.", "details": details}}]
    error = read_failure(Endpoint("gemini", ""), 429, body, {})
    assert (error.retry_after, str(error)) == (34, "Endpoint gemini answered HTTP 429: Slow down.")


def test_geminis_filter_is_a_refusal_even_with_no_message():
    with ScriptedModel(Response({"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]})) as server:
        with pytest.raises(RefusalError):
            server.client().chat(HELLO)
        assert len(server.requests) == 1


def ignoring_format(request):
    """It keeps only a schema that the prompt gives."""
    if "is_in_europe" in request.text:
        return {"city_name": "Paris", "is_in_europe": True}
    return {"count": 1} if '"count"' in request.text else "It is one."


def test_a_server_that_ignores_the_format_gets_the_schema_in_the_prompt_from_then_on():
    with ScriptedModel(ignoring_format) as server:
        client = server.client()
        assert [client.ask([user(f"Count {n}")], Answer).count for n in range(3)] == [1, 1, 1]
        assert len(server.requests) == 4


def test_azures_query_stays_after_the_path():
    with ScriptedModel("Hi") as server:
        server.client(endpoint=Endpoint("azure", f"{server.url}?api-version=2024-10-21", KEY)).chat(HELLO)
    assert server.requests[0].path == "/v1/chat/completions?api-version=2024-10-21"


@pytest.mark.parametrize(
    "message",
    ["gpt-9 is not a valid model ID", "Model Not Exist", "Invalid model: x", "The model `gpt-4.9` does not exist."],
)
def test_an_unknown_model_stops_the_work_at_once(message):
    with ScriptedModel(failure(400, message)) as server:
        with pytest.raises(EndpointError, match="Check the model's name"):
            server.client().ask(HELLO, Answer)
        assert len(server.requests) == 1


def test_rejections_in_any_words_stop_the_work_in_the_end():
    with ScriptedModel(failure(400, "Nein.")) as server:
        client = server.client()
        for _ in range(FAILURES_BEFORE_STOPPING - 1):
            with pytest.raises(CallError):
                client.chat(HELLO)
        with pytest.raises(EndpointError, match="in a row"):
            client.chat(HELLO)


@pytest.mark.parametrize(
    "answer, outcomes",
    [
        (ollama(32768, json.dumps({"city_name": "walnut lantern", "is_in_europe": True})), "passed passed passed"),
        (ollama(4096, "Sure."), "passed failed failed"),
        (ignoring_format, "passed doubtful doubtful"),
        (failure(401), "failed not tried not tried"),
    ],
)
def test_the_probe_tells_servers_apart(answer, outcomes):
    with ScriptedModel(answer) as server:
        assert " ".join(check.outcome for check in probe(server.client())) == outcomes
