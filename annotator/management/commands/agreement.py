from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.agreement.figures import RoundAgreement
from annotator.labels.blindness import OPERATOR
from smellsort.agreement import Agreement, agreement, forest_plot
from smellsort.agreement.distances import DISTANCES, WEIGHTS
from smellsort.agreement.summary import as_text, confusion_table, label_table, question_table
from smellsort.figures import CONTENT_TYPES
from workspace.command import SmellsortCommand, add_json_option, add_project_option, usage_error
from workspace.home import prepare_home
from workspace.models import Project
from workspace.names import named
from workspace.projects.queries import project_named

FILE_OPTIONS = (
    *("item", "annotator", "label", "cluster", "raters", "separator", "missing"),
    *("weights", "distance", "order", "resamples", "seed"),
)


def _listed(text: str) -> list[str]:
    return [part.strip() for part in text.split(",")]


class Command(SmellsortCommand):
    help = "Agreement between raters, with intervals: of tables of labels, or of a project's rounds."
    needs_home = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="one table, or a table a rater")
        add_project_option(parser, required=False)
        parser.add_argument("--round", nargs="+", action="extend", metavar="R", help="several rounds are pooled")
        parser.add_argument("--plot", type=Path, metavar="PATH", help="write the forest plot as .svg, .pdf or .png")
        add_json_option(parser)
        files = parser.add_argument_group("for files")
        files.add_argument("--item", action="append", metavar="COL", help="the item's column; repeat it for several")
        files.add_argument("--annotator", metavar="COL", help="the annotator's column")
        files.add_argument("--label", metavar="COL", help="the label's column")
        files.add_argument(
            "--cluster", metavar="COL", help="items that share this column's value are resampled together"
        )
        files.add_argument("--raters", type=_listed, metavar="COL,COL", help="the columns that are a rater each")
        files.add_argument("--separator", metavar="TEXT", help="what divides several labels in one cell")
        files.add_argument("--missing", action="append", metavar="TEXT", help="a cell's text that means not rated")
        files.add_argument("--weights", choices=WEIGHTS, help="add weighted kappa, for ordered labels")
        files.add_argument("--distance", choices=DISTANCES, help="alpha's distance")
        files.add_argument("--order", type=_listed, metavar="A,B,C", help="ordered labels, from lowest to highest")
        files.add_argument("--resamples", type=int, metavar="N", help="2000 by default")
        files.add_argument("--seed", type=int, metavar="N", help="1 by default")

    def run(self, **options: Any) -> None:
        for_files = {name: options[name] for name in FILE_OPTIONS if options[name] is not None}
        if options["plot"] and options["plot"].suffix[1:].lower() not in CONTENT_TYPES:
            raise usage_error("--plot takes a path that ends in .svg, .pdf or .png.")
        if options["files"] and not (options["project"] or options["round"]):
            report = agreement(options["files"], **for_files)
            self._finish(report, report.as_json(), as_text(report), options["plot"])
        elif options["files"] or not (options["project"] and options["round"]):
            raise usage_error("Give either files, or --project and --round.")
        elif for_files:
            raise usage_error(f"--{next(iter(for_files))} is for files, and not for a round.")
        else:
            prepare_home()
            self._of_rounds(project_named(options["project"]), options["round"], options["plot"])

    def _of_rounds(self, project: Project, names: list[str], plot: Path | None) -> None:
        figures = RoundAgreement(
            [named(project.rounds, name, "round") for name in dict.fromkeys(map(str.strip, names))], OPERATOR
        )
        text = as_text(
            figures.report,
            question_table(figures.questions.values()),
            *(confusion_table(row, figures.book) for row in figures.questions.values()),
            label_table(figures.categories.items(), heading="Category"),
            label_table(figures.without_first_turns.items(), heading="Without first turns"),
        )
        text += "".join(f"\n\n== {other.basis.label} ==\n\n{as_text(other.report)}" for other in figures.apart)
        self._finish(figures.report, figures.as_json(), text, plot)

    def _finish(self, report: Agreement, document: dict[str, Any], text: str, plot: Path | None) -> None:
        if plot:
            kappas = {label: row.cohen_kappa for label, row in report.labels.items()}
            plot.write_bytes(forest_plot(kappas, file_format=plot.suffix[1:].lower()))
        self.report(document, text)
        about_labels = [f"{label}: {warning}" for label, row in report.labels.items() for warning in row.warnings]
        for message in [*document["warnings"], *about_labels, *map(str, report.skipped)]:
            self.warn(message)
        if report.skipped:
            self.exit_incomplete()
