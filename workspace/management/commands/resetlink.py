from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from workspace.command import SmellsortCommand
from workspace.people.links import issue_operator_reset_link


class Command(SmellsortCommand):
    help = "Prints a one-time link that sets a new password for an account."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the name that the account signs in with")

    def run(self, **options: Any) -> None:
        path = issue_operator_reset_link(username=options["name"])
        self.stdout.write(f"{settings.PUBLIC_URL or f'http://127.0.0.1:{settings.DEFAULT_PORT}'}{path}")
