"""The base of every `smellsort` command: its data folder, its output and its exit status."""

import json
import os
import sys
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError

from smellsort.errors import SmellsortError
from workspace.home import prepare_home
from workspace.outages import describe_outage

INCOMPLETE = 3
_DJANGO_FLAGS = {"version", "verbosity", "settings", "pythonpath", "traceback", "no_color", "force_color"}


class SmellsortCommand(BaseCommand):
    """A subclass implements `run`. A `SmellsortError` ends it with status 1 and its message."""

    requires_system_checks = ()
    needs_home = True

    def run(self, **options: Any) -> None:
        raise NotImplementedError

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        for action in parser._actions:
            if action.dest in _DJANGO_FLAGS:
                action.help = SUPPRESS
        return parser

    def handle(self, *args: Any, **options: Any) -> None:
        self._as_json = options.get("json", False)
        try:
            if self.needs_home:
                prepare_home()
            self.run(**options)
        except SmellsortError as error:
            raise CommandError(str(error)) from error
        except BrokenPipeError:
            # The reader, such as `head`, has what it wanted. Python would complain again when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (DatabaseError, OSError) as error:
            raise CommandError(describe_outage(error, for_operator=True)) from error

    def run_from_argv(self, argv: list[str]) -> None:
        self._called_from_command_line = True
        options = vars(self.create_parser(argv[0], argv[1]).parse_args(argv[2:]))
        try:
            self.execute(**options)
        except CommandError as error:
            if options["traceback"]:
                raise
            self.warn(f"Error: {error}")
            sys.exit(error.returncode)

    def report(self, document: dict[str, Any], text: str) -> None:
        """Prints the outcome: the document with `--json`, and the text otherwise."""
        self.stdout.write(json.dumps(document, ensure_ascii=False, allow_nan=False) if self._as_json else text)

    def warn(self, message: str) -> None:
        self.stderr.write(message, style_func=str)

    def exit_incomplete(self) -> None:
        """Ends a command that did its work but skipped some input, after its report has named that input."""
        sys.exit(INCOMPLETE)


def usage_error(message: str) -> CommandError:
    return CommandError(message, returncode=2)


def add_project_option(parser: ArgumentParser, *, required: bool = True) -> None:
    parser.add_argument("--project", required=required, metavar="P", help="the project's name")


def add_json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON document")
