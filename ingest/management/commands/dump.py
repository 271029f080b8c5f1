import sys
from argparse import ArgumentParser
from typing import Any

from ingest.explore.dumps import DUMPS
from workspace.command import SmellsortCommand, add_project_option
from workspace.projects.queries import project_named


class Command(SmellsortCommand):
    help = "Write a project's conversations or coding sessions to standard output, as JSON Lines."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("what", choices=DUMPS)
        add_project_option(parser)

    def run(self, **options: Any) -> None:
        # Bytes, so that the output is UTF-8 with plain line ends whatever the platform and locale.
        sys.stdout.buffer.writelines(DUMPS[options["what"]](project_named(options["project"])))
        sys.stdout.buffer.flush()
