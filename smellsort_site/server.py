"""The production web server, Waitress, which runs on Linux, macOS and Windows alike."""

import ctypes
import gc
import os
import platform
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.template.loader import get_template
from django.urls import reverse
from waitress.task import WSGITask

from smellsort.errors import RefusedError
from smellsort_site.body_limits import LARGEST
from smellsort_site.request_parser import LimitingChannel
from workspace.processes import kept_running

_M_ARENA_MAX = -8


def create_server(host: str, port: int) -> tuple[Any, int]:
    """A server that is already listening, and its port."""
    listener = _listen(host, port)
    return _server_on(listener), listener.getsockname()[1]


@contextmanager
def further_processes(server: Any) -> Iterator[None]:
    """More of them on the same socket, since one Python process uses one core."""
    descriptor = server.socket.fileno()
    with ExitStack() as stack:
        for _ in range(_process_count() - 1):
            arguments = (f"{__name__}.serve_on", descriptor, *settings.ALLOWED_HOSTS)
            stack.enter_context(kept_running("web", *arguments, sockets=[descriptor]))
        yield


def _process_count() -> int:
    """Windows cannot pass a socket on to another process."""
    return settings.PROCESSES if os.name == "posix" else 1


def serve_on(descriptor: str, *allowed_hosts: str) -> None:
    settings.ALLOWED_HOSTS = list(allowed_hosts)
    _server_on(socket.socket(fileno=int(descriptor))).run()


def _server_on(listener: socket.socket) -> Any:
    if platform.libc_ver()[0] == "glibc":
        # Otherwise each thread has a heap of its own, which keeps the memory of the largest page that it showed.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    options: dict[str, Any] = {"url_scheme": "https" if settings.PUBLIC_URL.startswith("https:") else "http"}
    if settings.TRUSTED_PROXY:
        options |= {"trusted_proxy": settings.TRUSTED_PROXY, "trusted_proxy_headers": "x-forwarded-for"}
    server = waitress.create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=settings.SERVER_THREADS,
        connection_limit=500,
        max_request_body_size=LARGEST + 1,
        ident="smellsort",
        **options,
    )
    server.channel_class = LimitingChannel
    if _process_count() > 1:
        _share_load(server)
    _warm_up()
    # What start-up loaded stays for good, so the collector need not walk it again during requests.
    gc.freeze()
    return server


def _share_load(server: Any) -> None:
    """A connection stays with the process that accepted it, so one could have a queue while another idles.

    A process with a queue therefore accepts no connection, and closes those that it answers.
    """
    waiting, may_accept = server.task_dispatcher.queue, server.readable

    class Task(WSGITask):
        def build_response_header(self) -> bytes:
            if waiting:
                self.set_close_on_finish()
            return super().build_response_header()

    class Channel(LimitingChannel):
        task_class = Task

    server.channel_class = Channel
    server.readable = lambda: may_accept() and not waiting


def _warm_up() -> None:
    """Otherwise the first visitor would wait while the routes and the pages' common parts are loaded."""
    reverse("home")
    for name in ("base.html", "components/sidebar.html"):
        get_template(name)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise RefusedError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another with --host or --port."
        ) from None
