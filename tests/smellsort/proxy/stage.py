"""A proxy in front of a scripted server, whose agent finds a ban wherever a message says "Never use X"."""

import re
import threading
from contextlib import contextmanager

import openai

from smellsort.proxy.completions import Proxy
from smellsort.proxy.server import ProxyServer
from tests.smellsort.ince.test_wrapper import QUIET, audit, extraction, statement


def with_agent(model):
    def answer(request):
        material = request.messages[-1]["content"]
        if request.schema is None:
            return model(request) if callable(model) else model
        if request.schema == "Review":
            is_broken = "Never use numpy" in material and "import numpy" in material.split("<draft>")[1]
            return {"breaches": [{"constraint": 1, "how": "It imports it."}]} if is_broken else QUIET["Review"]
        message = material.split("<new_message>")[1]
        bans = [statement(ban, text=f"{ban}.", kind="must_not") for ban in re.findall(r"Never use \w+", message)]
        unclear = {"smell": "ambiguous", "question": "Which order?"} if "Sort it" in message else {}
        return extraction(*bans) | audit(**unclear)

    return answer


@contextmanager
def proxy_client(endpoints, **options):
    with ProxyServer(Proxy(endpoints, **options), 0) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield openai.OpenAI(base_url=server.url, api_key="unused", max_retries=0)
        finally:
            server.shutdown()


def ask(client, messages, *, stream=False, **fields):
    """Adds the reply to the messages, and gives it."""
    if stream:
        with client.chat.completions.stream(model="m", messages=messages, **fields) as events:
            message = events.get_final_completion().choices[0].message
    else:
        message = client.chat.completions.create(model="m", messages=messages, **fields).choices[0].message
    calls = [
        {"id": call.id, "type": "function", "function": call.function.model_dump(include={"name", "arguments"})}
        for call in message.tool_calls or ()
    ]
    messages.append({"role": "assistant", "content": message.content} | ({"tool_calls": calls} if calls else {}))
    return message


def say(client, messages, text, **options):
    messages.append({"role": "user", "content": text})
    return ask(client, messages, **options)


def to_model(server):
    return [request for request in server.requests if request.schema is None]


def readings(server):
    return [request for request in server.requests if request.schema not in (None, "Review")]
