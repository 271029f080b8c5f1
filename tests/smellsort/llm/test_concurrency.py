import threading

import pytest

from smellsort.llm import BadKeyError, MemoryStore, RefusalError, map_concurrently, user
from tests.scripted_model import ScriptedModel, bad_key, completion, refusal


class WatchedStore(MemoryStore):
    def put(self, exchange):
        assert threading.current_thread() is threading.main_thread()
        super().put(exchange)


def echo(client):
    return lambda word: client.chat([user(word)]).text


def test_calls_overlap_up_to_the_endpoints_limit_and_are_stored_by_the_caller():
    together = threading.Barrier(2, timeout=20)

    def answer(request):
        together.wait()
        return completion(request.text.upper(), delay=0.02)

    with ScriptedModel(answer) as server:
        client = server.client(endpoint=server.endpoint(concurrency=2), store=WatchedStore())
        results = dict(map_concurrently(echo(client), "abcdef", workers=5))
    assert results == dict(zip("abcdef", "ABCDEF", strict=True))
    assert (server.most_at_once, len(client.store.exchanges)) == (2, 6)


def test_one_refusal_costs_one_item():
    with ScriptedModel(lambda request: refusal() if request.text == "b" else "ok") as server:
        results = dict(map_concurrently(echo(server.client()), "abc"))
    assert isinstance(results.pop("b"), RefusalError)
    assert results == {"a": "ok", "c": "ok"}


def test_a_bad_key_stops_the_work_but_keeps_what_was_paid_for():
    together = threading.Barrier(2, timeout=20)

    def answer(request):
        together.wait()
        return bad_key() if request.text == "b" else completion("slow", delay=0.5)

    with ScriptedModel(answer) as server:
        client = server.client(store=MemoryStore())
        with pytest.raises(BadKeyError):
            list(map_concurrently(echo(client), "abcdef", workers=2))
    assert (len(server.requests), len(client.store.exchanges)) == (2, 1)
