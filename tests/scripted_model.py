"""An OpenAI-compatible server on loopback that answers as a test tells it to.

    with ScriptedModel("Hello", {"a": 1}, failure(429, headers={"Retry-After": "0"}), cut_off("Hel")) as server:
        server.client().chat([user("Hi")])

An answer is text, a dict (sent as JSON text), a `Response`, or a function from the `Request` to one of these. Answers
are used in order, and the last one repeats.
"""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from smellsort.llm import Endpoint, ModelClient
from smellsort.llm.completions import text_of_content

KEY = "scripted-key-0123456789"


@dataclass
class Request:
    body: dict
    headers: dict
    time: float
    path: str = ""

    @property
    def model(self):
        return self.body["model"]

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def text(self):
        return "\n".join(text_of_content(message.get("content")) for message in self.messages)

    @property
    def schema(self):
        """The name of the pydantic model that was asked for, if any."""
        return self.body.get("response_format", {}).get("json_schema", {}).get("name")


@dataclass
class Response:
    """A `body` of None drops the connection."""

    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0


def completion(text, *, finish_reason="stop", refusal=None, delay=0):
    content = json.dumps(text) if isinstance(text, dict) else text
    message = {"role": "assistant", "content": content, "refusal": refusal}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}
    return Response({"object": "chat.completion", "choices": [choice], "usage": usage}, delay=delay)


def tool_call(name, call_id, **arguments):
    response = completion(None, finish_reason="tool_calls")
    function = {"name": name, "arguments": json.dumps(arguments)}
    response.body["choices"][0]["message"]["tool_calls"] = [{"id": call_id, "type": "function", "function": function}]
    return response


def streamed(response):
    """A completion as server-sent events, a few characters at a time."""

    def pieces(text):
        return [text[at : at + 7] for at in range(0, len(text), 7)]

    [choice] = response.body["choices"]
    deltas = [{"role": "assistant"}, *({"content": piece} for piece in pieces(choice["message"]["content"] or ""))]
    for index, call in enumerate(choice["message"].get("tool_calls", [])):
        deltas.append({"tool_calls": [call | {"index": index, "function": call["function"] | {"arguments": ""}}]})
        arguments = pieces(call["function"]["arguments"])
        deltas += [{"tool_calls": [{"index": index, "function": {"arguments": piece}}]} for piece in arguments]
    choices = [{"delta": delta} for delta in deltas] + [{"delta": {}, "finish_reason": choice["finish_reason"]}]
    head = {"id": "chunk", "object": "chat.completion.chunk", "created": 0, "model": "scripted"}
    events = [*(json.dumps(head | {"choices": [{"index": 0, **each}]}) for each in choices), "[DONE]"]
    return Response(
        "".join(f"data: {each}\n\n" for each in events).encode(), 200, {"Content-Type": "text/event-stream"}
    )


def cut_off(text):
    return completion(text, finish_reason="length")


def refusal(text="I cannot help with that."):
    return completion(None, refusal=text)


def failure(status, message="Something went wrong.", *, headers=None, **details):
    return Response({"error": {"message": message, **details}}, status, headers or {})


def bad_key():
    return failure(401, f"Incorrect API key provided: {KEY}", code="invalid_api_key")


def no_quota():
    return failure(429, "You exceeded your current quota.", type="insufficient_quota", code="insufficient_quota")


def overflow():
    return failure(400, "The request does not fit.", type="exceed_context_size_error", code=400)


def outage():
    """A server error that the client retries without waiting."""
    return failure(503, "Overloaded.", headers={"Retry-After": "0"})


class ScriptedModel:
    def __init__(self, *answers):
        self.requests = []
        self.most_at_once = 0
        self._at_once = 0
        self._lock = threading.Lock()
        self.script(*answers)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def script(self, *answers):
        self._answers = list(answers)

    @property
    def environ(self):
        return {"OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": KEY}

    def make_default(self, monkeypatch):
        """Makes this server the default endpoint, for jobs and commands."""
        for name, value in self.environ.items():
            monkeypatch.setenv(name, value)

    def endpoint(self, **settings):
        return Endpoint("default", self.url, KEY, **settings)

    def client(self, model="scripted", *, endpoint=None, **options):
        return ModelClient.connect(model, {"default": endpoint or self.endpoint()}, **options)

    def respond(self, request):
        with self._lock:
            self.requests.append(request)
            answer = self._answers.pop(0) if len(self._answers) > 1 else self._answers[0]
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        answer = answer(request) if callable(answer) else answer
        response = answer if isinstance(answer, Response) else completion(answer)
        time.sleep(response.delay)
        if request.body.get("stream") and isinstance(response.body, dict) and "choices" in response.body:
            response = streamed(response)
        with self._lock:
            self._at_once -= 1
        return response


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.model.respond(Request(body, headers, time.monotonic(), self.path))
        if response.body is not None:
            self._send(response)

    def do_GET(self):
        self._send(Response({"object": "list", "data": [{"id": "scripted", "object": "model"}]}))

    def _send(self, response):
        payload = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        try:
            self.send_response(response.status)
            for name, value in {"Content-Type": "application/json", **response.headers}.items():
                self.send_header(name, value)
            self.send_header("Content-Length", str(len(payload)))
            self.end_headers()
            self.wfile.write(payload)
        except ConnectionError:
            self.close_connection = True

    def log_message(self, *_):
        pass
