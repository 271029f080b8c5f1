"""The proxy's HTTP side. It holds the operator's keys and asks for none, so it answers this machine alone."""

import json
import logging
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

from smellsort.errors import InputError
from smellsort.proxy import upstream
from smellsort.proxy.completions import Proxy
from smellsort.proxy.upstream import Answer

logger = logging.getLogger("smellsort.proxy")

MAX_BODY_BYTES = 50_000_000


class ProxyServer(ThreadingHTTPServer):
    def __init__(self, proxy: Proxy, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.proxy = proxy
        self.url = f"http://127.0.0.1:{self.server_port}/v1"


class _Handler(BaseHTTPRequestHandler):
    server: ProxyServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        self._send(self._refusal("/v1/models") or _models(self.server.proxy))

    def do_POST(self) -> None:
        if refusal := self._refusal("/v1/chat/completions") or self._refusal_of_body():
            self.close_connection = True
            self._send(refusal)
            return
        try:
            self._send(*self.server.proxy.complete(self._request()))
        except InputError as error:
            self._send(Answer.of_error(400, str(error)))
        except ConnectionError as error:
            self._send(Answer.of_error(502, str(error)))

    def log_message(self, format: str, *args: Any) -> None:
        logger.debug(format, *args)

    def _refusal(self, path: str) -> Answer | None:
        # A web page can point its own host name at 127.0.0.1.
        if self.headers.get("Host", "").rsplit(":", 1)[0] not in ("127.0.0.1", "localhost"):
            return Answer.of_error(403, "The proxy answers only at 127.0.0.1 and localhost.")
        if urlsplit(self.path).path.rstrip("/") != path:
            return Answer.of_error(404, "The proxy serves POST /v1/chat/completions and GET /v1/models.")
        return None

    def _refusal_of_body(self) -> Answer | None:
        # A web page cannot send this type to another site without that site's leave.
        if self.headers.get_content_type() != "application/json":
            return Answer.of_error(415, "The Content-Type must be application/json.")
        if not self.headers.get("Content-Length", "").isdecimal():
            return Answer.of_error(411, "The request needs a Content-Length.")
        if int(self.headers["Content-Length"]) > MAX_BODY_BYTES:
            return Answer.of_error(413, f"A request may have {MAX_BODY_BYTES // 10**6} MB at most.")
        return None

    def _request(self) -> dict[str, Any]:
        try:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        except (ValueError, RecursionError) as error:
            raise InputError(f"The request is not valid JSON: {error}") from None
        if not (
            isinstance(body, dict) and isinstance(body.get("model"), str) and isinstance(body.get("messages"), list)
        ):
            raise InputError("The request needs a model and a list of messages.")
        return body

    def _send(self, answer: Answer, when_read: Callable[[], None] = lambda: None) -> None:
        try:
            self.send_response(answer.status)
            for name, value in (answer.headers | {"transfer-encoding": "chunked"}).items():
                self.send_header(name, value)
            self.end_headers()
            for piece in filter(None, answer.body()):
                self.wfile.write(b"%x\r\n%b\r\n" % (len(piece), piece))
            when_read()
            self.wfile.write(b"0\r\n\r\n")
        except ConnectionError as error:
            logger.warning("An answer was not passed on to its end. %s", error)
            self.close_connection = True


def _models(proxy: Proxy) -> Answer:
    """Those of each endpoint. If one does not list its own, those that the operator named stand in."""
    models, answers = [], []
    for name, connection in proxy.connections.items():
        answers.append(answer := upstream.list_models(connection))
        listed = [{"id": model, "object": "model", "owned_by": name} for model in connection.endpoint.models]
        with suppress(ConnectionError, ValueError, LookupError, TypeError):
            listed = json.loads(b"".join(answer.body()))["data"] if answer.status == 200 else listed
        suffix = "" if name == proxy.default else f"@{name}"
        models += [model | {"id": f"{model['id']}{suffix}"} for model in listed]
    failed = next((answer for answer in answers if answer.status != 200), None)
    return failed if failed and not models else Answer.of_json({"object": "list", "data": models})
