import subprocess
import sys
from dataclasses import replace

import pytest
from pydantic import BaseModel

from smellsort import llm
from smellsort.llm import Budget, MemoryStore, connection, user
from tests import scripted_model as scripted
from tests.needs import ROOT
from tests.scripted_model import KEY, Response, ScriptedModel, completion, cut_off, failure

HI = [user("Hi")]


class Count(BaseModel):
    n: int


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(connection, "FIRST_WAIT", 0.001)
    with ScriptedModel("ok") as server:
        yield server


def test_importing_loads_nothing_heavy():
    code = "import sys, smellsort.llm; print({'openai', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"


def test_secrets_are_masked_before_they_are_sent_or_stored(server):
    store = MemoryStore()
    server.client(store=store).chat([user("Mail ann@corp.io")])
    assert server.requests[0].text == "Mail ***********"
    assert store.exchanges[0].request == server.requests[0].body


def test_a_stored_reply_is_not_paid_for_twice(server):
    client = server.client(store=MemoryStore())
    assert client.chat(HI) == client.chat(HI)
    assert (len(server.requests), client.budget.calls, client.budget.tokens) == (1, 1, 15)
    replace(client, scope="another run").chat(HI)
    assert len(server.requests) == 2


@pytest.mark.parametrize("cap", [{"max_calls": 2}, {"max_tokens": 32}])
def test_the_cap_stops_calls(server, cap):
    client = server.client(budget=Budget(**cap))
    client.chat(HI)
    client.chat(HI)
    with pytest.raises(llm.CapReachedError):
        client.chat(HI)
    assert len(server.requests) == 2


def test_retry_after_is_honoured(server):
    server.script(failure(429, headers={"Retry-After": "0.3"}), "ok")
    assert server.client().chat(HI).text == "ok"
    assert server.requests[1].time - server.requests[0].time >= 0.3


def test_a_wait_of_hours_stops_the_work(server):
    server.script(failure(429, headers={"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}))
    with pytest.raises(llm.EndpointError, match="asks for a wait"):
        server.client().chat(HI)


@pytest.mark.parametrize("fault", [failure(500), Response(None), Response(b"<html>"), Response({"choices": []})])
def test_passing_faults_are_retried_and_then_cost_one_item(server, fault):
    client = server.client(endpoint=server.endpoint(retries=1))
    server.script(fault, "ok", fault)
    assert client.chat(HI).text == "ok"
    with pytest.raises(llm.CallError):
        client.chat(HI)
    assert (len(server.requests), client.budget.calls) == (4, 1)


def test_a_slow_server_times_out(server):
    server.script(completion("late", delay=1))
    with pytest.raises(llm.CallError, match="no answer within"):
        server.client(endpoint=server.endpoint(timeout=0.05, retries=0)).chat(HI)


def test_an_endpoint_that_keeps_failing_stops_the_work(server, monkeypatch):
    monkeypatch.setattr(connection, "FAILURES_BEFORE_STOPPING", 2)
    server.script(failure(500))
    client = server.client(endpoint=server.endpoint(retries=0))
    with pytest.raises(llm.CallError):
        client.chat(HI)
    with pytest.raises(llm.EndpointError, match="in a row"):
        client.chat(HI)


def test_a_server_that_is_not_there_stops_the_work():
    with ScriptedModel("ok") as gone:
        client = gone.client(endpoint=gone.endpoint(retries=0))
    with pytest.raises(llm.EndpointError, match="cannot be reached"):
        client.chat(HI)


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (scripted.bad_key(), llm.BadKeyError),
        (scripted.no_quota(), llm.QuotaError),
        (scripted.overflow(), llm.ContextOverflowError),
        (failure(400, "Too long.", code="context_length_exceeded"), llm.ContextOverflowError),
        (scripted.refusal(), llm.RefusalError),
        (completion("", finish_reason="content_filter"), llm.RefusalError),
        (failure(404, f"No such model for {KEY}"), llm.EndpointError),
        (failure(307, headers={"Location": "/elsewhere"}), llm.EndpointError),
    ],
)
def test_lasting_faults_are_named_and_not_retried(server, answer, error):
    server.script(answer)
    with pytest.raises(error) as caught:
        server.client().ask(HI, Count)
    assert len(server.requests) == 1
    assert KEY not in str(caught.value)


def test_free_text_that_was_cut_off_says_so(server):
    server.script(cut_off("def f("))
    assert server.client().chat(HI).is_cut_off


def test_a_cut_off_answer_gets_more_room(server):
    server.script(cut_off('{"n'), {"n": 1}, cut_off('{"n'))
    client = server.client(max_tokens=50)
    assert client.ask(HI, Count).n == 1
    assert [request.body["max_tokens"] for request in server.requests] == [50, 100]
    with pytest.raises(llm.CutOffError):
        client.ask(HI, Count)


def test_a_server_without_schemas_gets_the_schema_in_the_prompt(server):
    fenced = '<think>{"n": 0}?</think>Sure:\n```json\n{"n": 3}\n```'
    server.script(lambda request: failure(400, "Unknown field.") if "response_format" in request.body else fenced)
    client = server.client()
    assert [client.ask(HI, Count).n, client.ask(HI, Count).n] == [3, 3]
    formats = [request.body.get("response_format", {}).get("type") for request in server.requests]
    assert formats == ["json_schema", "json_object", None, None]
    assert '"required": ["n"]' in server.requests[-1].text


def test_settings_that_a_model_rejects_are_reworded(server):
    server.script(failure(400, "Use 'max_completion_tokens'."), failure(400, "'temperature' is fixed."), "ok")
    server.client(max_tokens=9).chat(HI)
    assert server.requests[-1].body == {"model": "scripted", "messages": HI, "max_completion_tokens": 9}


def test_an_answer_that_fails_the_check_is_sent_back_with_the_reason(server):
    def even(count):
        if count.n % 2:
            raise ValueError("n must be even")

    server.script({}, {"n": 1}, {"n": 2})
    assert server.client().ask(HI, Count, check=even).n == 2
    assert "n: Field required" in server.requests[1].text
    assert "n must be even" in server.requests[2].text


def test_answers_that_led_nowhere_stay_on_record_but_are_asked_afresh(server):
    server.script("no", "no", "no", {"n": 1})
    client = server.client(store=MemoryStore())
    with pytest.raises(llm.InvalidAnswerError, match="no JSON object"):
        client.ask(HI, Count)
    assert client.ask(HI, Count).n == 1
    assert len(client.store.exchanges) == 4


def test_a_reply_is_made_safe_to_store(server):
    server.script(f"a\0b\ud800 {KEY}")
    assert server.client().chat(HI).text == "a\ufffdb\ufffd [key]"
