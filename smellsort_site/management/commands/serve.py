import ipaddress
import signal
import socket
import sys
import threading
import webbrowser
from argparse import ArgumentParser
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.db import connection

from smellsort_site.server import create_server, further_processes
from workspace.command import SmellsortCommand, usage_error
from workspace.jobs.process import job_process
from workspace.people.links import issue_first_owner_link


class Command(SmellsortCommand):
    help = "Runs the web app, and its jobs unless SMELLSORT_BROKER_URL sends them to workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", metavar="H", help="the address to listen on")
        parser.add_argument("--port", default=settings.DEFAULT_PORT, type=int, metavar="N", help="8000 by default")
        parser.add_argument("--no-browser", action="store_true", help="do not open a browser")

    def run(self, **options: Any) -> None:
        host = options["host"]
        if not 0 <= options["port"] <= 65535:
            raise usage_error("--port must be between 0 and 65535.")
        self._admit_host(host)
        server, port = create_server(host, options["port"])
        url = settings.PUBLIC_URL or f"http://{_url_host(host)}:{port}"
        owner_link = issue_first_owner_link()
        connection.close()
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        with nullcontext() if settings.BROKER_URL else job_process(), further_processes(server):
            self.stdout.write(f"Smellsort is at {url}/ and keeps its data in {settings.HOME}. Ctrl+C stops it.")
            if owner_link:
                self.stdout.write(f"Open this one-time link to become the first owner:\n\n  {url}{owner_link}\n\n")
            self.stdout.flush()
            if not options["no_browser"]:
                _open_browser(url + (owner_link or "/"))
            server.run()

    def _admit_host(self, host: str) -> None:
        if settings.PUBLIC_URL:
            return
        if _is_loopback(host):
            settings.ALLOWED_HOSTS.append(_url_host(host))
        else:
            # Nothing says by which name or address the team will reach this machine.
            settings.ALLOWED_HOSTS.append("*")
            self.warn(
                "Warning: passwords and chats cross the network unencrypted. Outside a network that you trust, "
                "put a TLS proxy in front and set SMELLSORT_URL."
            )


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _url_host(host: str) -> str:
    if host in ("0.0.0.0", "::"):
        return socket.gethostname()
    return f"[{host}]" if ":" in host else host


def _open_browser(url: str) -> None:
    # In a thread, since a text browser would hold the call until it is closed.
    threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
