from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.labels.blindness import OPERATOR
from detectors.crosstab.axes import AXES_HELP
from detectors.crosstab.files import FORMATS, crosstab_file, text_table
from detectors.crosstab.table import SHARES, UNITS, Crosstab
from smellsort.agreement.summary import aligned
from workspace.command import SmellsortCommand, add_json_option, add_project_option, usage_error
from workspace.names import named
from workspace.projects.queries import project_named


class Command(SmellsortCommand):
    help = "Counts a round's settled turns by two things at once."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_project_option(parser)
        parser.add_argument("--round", required=True, metavar="R")
        parser.add_argument("--rows", required=True, metavar="X", help=AXES_HELP)
        parser.add_argument("--columns", required=True, metavar="Y", help="the same")
        parser.add_argument("--unit", choices=UNITS, default="turn", help="what is counted")
        parser.add_argument("--share", choices=SHARES, default="", help="whose total a share is of")
        parser.add_argument("--with-none", action="store_true", help="add a line for turns that have no code")
        parser.add_argument("--out", type=Path, metavar="PATH", help="also write it as .csv, .tex, .svg or .pdf")
        add_json_option(parser)

    def run(self, **options: Any) -> None:
        out = options["out"]
        if out and out.suffix[1:].lower() not in FORMATS:
            raise usage_error("--out takes a path that ends in .csv, .tex, .svg or .pdf.")
        round = named(project_named(options["project"]).rounds, options["round"], "round")
        chosen = {name: options[name] for name in ("rows", "columns", "unit", "share", "with_none")}
        table = Crosstab(round, OPERATOR, **chosen)
        if out:
            out.write_bytes(crosstab_file(table, out.suffix[1:].lower()))
        self.report(table.as_json(), "\n".join([table.caption, "", *aligned(*text_table(table))]))
        for warning in table.warnings:
            self.warn(warning)
