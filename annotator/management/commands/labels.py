from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.imports.actions import import_labels, target_codebook
from annotator.imports.layout import COLUMNS
from annotator.imports.serializers import LabelImportSerializer
from annotator.imports.table import Blank
from annotator.imports.translation import read_label_map
from ingest.sources.queries import source_named
from smellsort.encoding import text_of
from smellsort.files import file_content
from smellsort.plurals import counted
from smellsort.tables.columns import mapping_of
from workspace.command import SmellsortCommand, add_json_option, add_project_option, usage_error
from workspace.models import Member
from workspace.projects.queries import project_named

KEYS = [column.key for column in COLUMNS]


class Command(SmellsortCommand):
    help = "Imports a table of labels as a submitted round on the project's current taxonomy."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="CSV, TSV, XLSX, JSON Lines or Label Studio's JSON")
        add_project_option(parser)
        parser.add_argument("--round", required=True, metavar="R", help="a new round, or an imported one to add to")
        parser.add_argument("--kind", choices=Member.Kind.values, default="person", help="what the raters are")
        parser.add_argument(
            "--column", action="append", default=[], metavar="KEY=HEADER", help="name a column, as in label=Finding"
        )
        parser.add_argument(
            "--instructions", type=Path, metavar="FILE", help="what the raters were told, such as a model's prompt"
        )
        parser.add_argument(
            "--codes", action="extend", nargs="+", default=[], metavar="KEY", help="the codes or categories it judged"
        )
        parser.add_argument("--source", metavar="NAME", help="the source whose ids it uses")
        parser.add_argument("--annotator", default="", metavar="NAME", help="the rater of a file that names none")
        parser.add_argument("--source-turns", action="store_true", help="its turns have the numbers of their source")
        parser.add_argument("--map", type=Path, metavar="FILE", help="a table from its labels to ours, or to nothing")
        parser.add_argument("--blank", choices=Blank.values, default=Blank.REPORT, help="what a row with no label says")
        parser.add_argument("--dry-run", action="store_true", help="report what would happen, and store nothing")
        add_json_option(parser)

    def run(self, **options: Any) -> None:
        mapping = mapping_of(options["column"])
        if not (set(mapping) <= set(KEYS) and all("=" in pair for pair in options["column"])):
            raise usage_error(f"--column takes KEY=HEADER, where KEY is one of {', '.join(KEYS)}.")
        project = project_named(options["project"])
        book, table = target_codebook(project, options["round"]), options["map"]
        done = import_labels(
            project=project,
            actor=None,
            source=options["file"],
            round_name=options["round"],
            kind=Member.Kind(options["kind"]),
            instructions=text_of(file_content(options["instructions"])) if options["instructions"] else "",
            mapping=mapping,
            codes=options["codes"],
            ids_of=source_named(project, options["source"]) if options["source"] else None,
            label_map=table and read_label_map(file_content(table), table.name, book),
            preview=options["dry_run"],
            **{name: options[name] for name in ("annotator", "source_turns", "blank")},
        )
        for message in [*map(str, done.skipped), *done.warnings]:
            self.warn(message)
        self.report(
            LabelImportSerializer(done).data,
            f"{'Would import' if done.is_preview else 'Imported'} {counted(done.imported, 'rating')} "
            f"by {', '.join(done.annotators)} into “{done.round}”. Already there: {done.duplicates:,}. "
            f"Lines with a problem: {len(done.skipped):,}.",
        )
        if done.skipped:
            self.exit_incomplete()
