import sys
from argparse import ArgumentParser
from typing import Any

from annotator.explore.dumps import DUMPS, dump_lines
from annotator.labels.blindness import OPERATOR
from workspace.command import SmellsortCommand, add_project_option
from workspace.names import named
from workspace.projects.queries import project_named


class Command(SmellsortCommand):
    help = "Write a project's conversations, coding sessions or labels to standard output, as JSON Lines."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("what", choices=DUMPS)
        add_project_option(parser)
        parser.add_argument("--round", metavar="R", help="for labels: only this round")

    def run(self, **options: Any) -> None:
        project = project_named(options["project"])
        round = options["round"] and named(project.rounds, options["round"], "round")
        # Bytes, so that the output is UTF-8 with plain line ends whatever the platform and locale.
        sys.stdout.buffer.writelines(dump_lines(project, options["what"], OPERATOR, round))
        sys.stdout.buffer.flush()
