import logging
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from django.db import close_old_connections

from simulation.proxy.recording import record_chat
from smellsort.chat import Conversation
from smellsort.errors import InputError
from smellsort.ince import Options, Response
from smellsort.ince.options import PARTS
from smellsort.llm import NoEndpointError
from smellsort.llm.endpoints import NO_ENDPOINT
from smellsort.proxy.completions import Proxy, Recorder
from smellsort.proxy.server import ProxyServer
from workspace.command import SmellsortCommand, add_project_option, usage_error
from workspace.endpoints.plans import configured_endpoints
from workspace.home import prepare_home
from workspace.models import Project
from workspace.projects.actions import get_or_create_project

DEFAULT_PORT = 8100


class Command(SmellsortCommand):
    help = "Serves InCE on 127.0.0.1 as an OpenAI-compatible endpoint, in front of the configured ones."
    needs_home = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=DEFAULT_PORT, metavar="N", help=f"{DEFAULT_PORT} by default")
        parser.add_argument("--agent", default="", metavar="M", help="the model for InCE's own calls")
        parser.add_argument("--without", action="append", choices=PARTS, help="switch a part off; can be repeated")
        add_project_option(parser, required=False)

    def run(self, **options: Any) -> None:
        port, endpoints = options["port"], configured_endpoints()
        if not 0 <= port <= 65535:
            raise usage_error("--port must be from 0 to 65535.")
        if not endpoints:
            raise NoEndpointError(NO_ENDPOINT)
        for each in (each for each in endpoints.values() if each.is_local and urlsplit(each.base_url).port == port):
            raise InputError(f"Endpoint {each.name} is the proxy's own address. Point it at the model's server.")
        proxy = Proxy(endpoints, agent=options["agent"], options=Options.without(options["without"] or ()))
        try:
            server = ProxyServer(proxy, port)
        except OSError as error:
            raise InputError(f"Port {port} cannot be used: {error.strerror}. Choose another with --port.") from None
        with server, suppress(KeyboardInterrupt):
            if options["project"]:
                prepare_home()
                proxy.recorder = _recorder(get_or_create_project(name=options["project"]))
            logging.getLogger("smellsort.proxy").setLevel(logging.INFO)
            self.warn(f"Chats go to {', '.join(each.address for each in endpoints.values())}, as they were sent.")
            self.stdout.write(f"Set your assistant's base URL to {server.url}")
            self.stdout.flush()
            server.serve_forever()


def _recorder(project: Project) -> Recorder:
    """One thread writes, so the proxy holds one connection to the database however many requests it serves."""
    writer = ThreadPoolExecutor(1)

    def record(grown: Conversation, response: Response) -> None:
        close_old_connections()
        record_chat(project=project, grown=grown, response=response)

    return lambda grown, response: writer.submit(record, grown, response).result()
