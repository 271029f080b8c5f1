import io
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.db import transaction

from smellsort.files import file_content
from smellsort.plurals import counted
from taxonomy.versions.actions import codebook_in, publish_codebook
from taxonomy.versions.queries import changes_between, current_version
from taxonomy.versions.serializers import TaxonomyChangeSerializer
from workspace.command import SmellsortCommand, add_json_option, add_project_option
from workspace.projects.actions import get_or_create_project


class Command(SmellsortCommand):
    help = "Publishes a codebook file as the project's next taxonomy version."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="CSV, XLSX, JSON, .qdc or .qdpx")
        add_project_option(parser)
        parser.add_argument("--retire", action="store_true", help="publish it though it lacks codes that have labels")
        parser.add_argument(
            "--reworded", action="extend", nargs="+", default=[], metavar="KEY", help="codes that keep their meaning"
        )
        parser.add_argument("--note", default="", metavar="TEXT", help="why, for the methods report")
        add_json_option(parser)

    def run(self, **options: Any) -> None:
        book = codebook_in(io.BytesIO(file_content(options["file"])), options["file"].name)
        with transaction.atomic():
            project = get_or_create_project(name=options["project"])
            before = current_version(project)
            chosen = {name: options[name] for name in ("retire", "reworded", "note")}
            version, losses = publish_codebook(project=project, book=book, **chosen)
        is_new, changes = version != before, changes_between(before, version)
        for loss in losses:
            fate = "count no longer" if loss.fate == "retired" else "need another look"
            self.warn(f"“{loss.name}” is {loss.fate}, so its labels in {', '.join(loss.rounds)} {fate}.")
        self.report(
            {
                "name": version.name,
                "version": version.number,
                "published": is_new,
                "codes": [code.key for code in book.labels],
                "questions": [asdict(question) for question in book.questions],
                "changes": TaxonomyChangeSerializer(changes, many=True).data,
            },
            f"Published {version}, with {counted(len(book.labels), 'code')} and {counted(len(changes), 'change')}."
            if is_new
            else f"{version} has this codebook already.",
        )
