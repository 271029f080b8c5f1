"""A web process with a queue leaves new connections to the others."""

import queue
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from waitress import wasyncore

from smellsort_site import server as web
from tests.deployment import wait_for


@pytest.fixture
def held_server(settings, monkeypatch):
    """It has one thread, which answers a request for each permit that it is given."""
    started, permits = queue.Queue(), threading.Semaphore(0)

    def application(environ, start_response):
        started.put(environ["PATH_INFO"])
        permits.acquire(timeout=60)
        start_response("200 OK", [("Content-Length", "0")])
        return []

    settings.SERVER_THREADS, settings.PROCESSES = 1, 2
    monkeypatch.setattr(web, "get_wsgi_application", lambda: application)
    monkeypatch.setattr(web.gc, "freeze", lambda: None)
    server, port = web.create_server("127.0.0.1", 0)
    loop = threading.Thread(target=server.run)
    loop.start()
    yield server, f"http://127.0.0.1:{port}/", started, permits
    server.task_dispatcher.shutdown()
    server.trigger.pull_trigger(lambda: wasyncore.close_all(server._map))
    loop.join()


def test_with_a_queue_it_accepts_nothing_and_closes_what_it_answers(held_server):
    server, url, started, permits = held_server
    with ThreadPoolExecutor() as clients:
        first = clients.submit(requests.get, url, timeout=60)
        started.get(timeout=60)
        assert server.readable()
        second = clients.submit(requests.get, url, timeout=60)
        wait_for(lambda: server.task_dispatcher.queue, "the queue")
        assert not server.readable()
        permits.release(2)

    assert first.result().headers["Connection"] == "close"
    assert "Connection" not in second.result().headers
    assert server.readable()
