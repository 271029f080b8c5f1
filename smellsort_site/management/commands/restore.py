from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from smellsort_site.backup.layout import summary
from smellsort_site.backup.restoring import restore_backup
from workspace.command import SmellsortCommand


class Command(SmellsortCommand):
    help = "Reads a backup into an empty home, on either database."
    # The tables must first be made as they were when the backup was written.
    needs_home = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def run(self, **options: Any) -> None:
        self.stdout.write(f"Restored {summary(restore_backup(options['file']))}.")
