"""The production web server, Waitress, which runs on Linux, macOS and Windows alike."""

import gc
import socket
from typing import Any

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application

from smellsort.errors import RefusedError
from smellsort_site.body_limits import LARGEST
from smellsort_site.request_parser import LimitingChannel


def create_server(host: str, port: int) -> tuple[Any, int]:
    """A server that is already listening, and its port."""
    listener = _listen(host, port)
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
    # What start-up loaded stays for good, so the collector need not walk it again during requests.
    gc.freeze()
    return server, listener.getsockname()[1]


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise RefusedError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another with --host or --port."
        ) from None
