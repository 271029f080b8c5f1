from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from ingest.models import Source
from ingest.sources import actions, licences
from ingest.sources.files import local_files
from ingest.sources.queries import left_out_of
from smellsort.errors import SmellsortError
from smellsort.plurals import counted
from smellsort.readers import FORMATS
from smellsort.readers.formats.table import ROLE_KEY
from smellsort.tables.columns import mapping_of
from workspace.command import SmellsortCommand, add_json_option, add_project_option, usage_error
from workspace.jobs.foreground import run_in_foreground
from workspace.projects.actions import get_or_create_project

SKIPS_SHOWN = 20


class Command(SmellsortCommand):
    help = "Import chat logs from files, folders and archives."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        add_project_option(parser)
        parser.add_argument("--format", choices=FORMATS, type=str.lower, help="told by content if left out")
        parser.add_argument("--licence", "--license", default="", metavar="L", help="an open one makes the text public")
        parser.add_argument(
            "--column", action="append", default=[], metavar="KEY=HEADER", help="for a table, as in role=Speaker"
        )
        parser.add_argument(
            "--role", action="append", default=[], metavar="NAME=ROLE", help="for a table, as in Kunde=user"
        )
        parser.add_argument(
            "--keep", action="append", default=[], metavar="NAME", help="store this column or key as metadata"
        )
        add_json_option(parser)

    def run(self, **options: Any) -> None:
        if not all("=" in pair for pair in options["column"]):
            raise usage_error("Write --column as KEY=HEADER, as in --column role=Speaker.")
        if not all("=" in pair for pair in options["role"]):
            raise usage_error("Write --role as NAME=ROLE, as in --role Kunde=user.")
        columns = mapping_of([*options["column"], *(ROLE_KEY + pair for pair in options["role"])])
        reading = actions.reading_options(
            format=options["format"] or "", columns=columns, licence=options["licence"], keep=options["keep"]
        )
        files = local_files(options["paths"])
        project = get_or_create_project(name=options["project"])
        source = actions.local_source(project=project, paths=options["paths"], files=files)
        job = actions.start_import(actor=None, source=source, options=reading, in_foreground=True)
        try:
            counts = run_in_foreground(job)
        except SmellsortError:
            actions.forget_if_redundant(source=source)
            raise
        source.refresh_from_db()
        skipped = list(source.skips.filter(job=job).values("file", "where", "reason"))
        kept = actions.forget_if_redundant(source=source) or source
        if reading["licence"]:
            self._apply_licence(kept, reading["licence"])
        for skip in skipped[: SKIPS_SHOWN if options["json"] else None]:
            self.warn("Skipped {file}, {where}: {reason}".format(**skip))
        if counts["renamed"]:
            self.warn(
                f"{counted(counts['renamed'], 'chat')} had the id of another chat, and got a new one: "
                f"{', '.join(counts['renamed_ids'])}. Labels made elsewhere still carry the old id."
            )
        for name in source.names_not_found:
            self.warn(f"No chat has a value under a column or key “{name}”. Import again with its right name.")
        left_out = "".join(f"\n  {label}: {count:,}" for label, count in left_out_of(source))
        self.report(
            {**counts, "skipped": skipped, "format": kept.format, "licence": kept.licence, "sharing": kept.sharing},
            f"Imported {counted(counts['imported'], 'conversation')} and extended {counts['extended']:,}; "
            f"{counted(counts['duplicates'], 'duplicate')}, {counts['skipped']:,} skipped."
            + (left_out and f"\nLeft out:{left_out}"),
        )
        if skipped or source.names_not_found:
            self.exit_incomplete()

    def _apply_licence(self, source: Source, asked: str) -> None:
        """Importing a file again with `--licence` is how a script changes its source's licence."""
        licence, sharing = licences.terms(source.format.split(","), asked)
        if (licence, sharing) != (source.licence, source.sharing):
            actions.set_licence(actor=None, source=source, licence=licence, sharing=sharing)
        if licence != asked:
            self.warn(f"The source keeps the licence {licence}, which forbids passing its text on.")
        elif sharing == Source.Sharing.INTERNAL and asked.lower() != "internal":
            self.warn(f"“{asked}” is not a known open licence, so the source is internal. Its page can change that.")
