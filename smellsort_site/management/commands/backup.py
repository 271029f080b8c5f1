from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from smellsort_site.backup.layout import summary
from smellsort_site.backup.writing import write_backup
from workspace.command import SmellsortCommand


class Command(SmellsortCommand):
    help = "Writes every project and account to one file. People can go on working meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def run(self, **options: Any) -> None:
        self.stdout.write(f"Wrote {summary(write_backup(options['file']))} to {options['file']}.")
