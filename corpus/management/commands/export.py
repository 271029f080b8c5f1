from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from corpus.contents.options import Options, RepeatRule, typed_options
from corpus.files.folder import check_destination, export_edition
from corpus.models import Edition
from corpus.releases.actions import start_release
from corpus.releases.queries import releases
from corpus.releases.warnings import release_warnings
from smellsort.plurals import counted
from workspace.command import SmellsortCommand, add_json_option, add_project_option
from workspace.jobs.foreground import run_in_foreground
from workspace.names import named
from workspace.projects.queries import project_named


class Command(SmellsortCommand):
    help = "Freezes a release of one or more rounds and writes it. The same labels give the same bytes again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_project_option(parser)
        add = parser.add_argument
        add("--round", required=True, nargs="+", action="extend", metavar="R", help="the rounds to join")
        add("--out", required=True, type=Path, metavar="DIR", help="the folder to write")
        add("--public", action="store_true", help="write the public edition, without the text of internal sources")
        add("--name", default="", help="by default, one made from the release's digest")
        add(
            "--repeats", choices=RepeatRule.values, default=Options.repeats, help="the rule for turns in several rounds"
        )
        add("--shares", default="70/15/15", help="percent for train, validation and test (default: %(default)s)")
        add("--seed", type=int, default=Options.seed, help="for the splits (default: %(default)s)")
        add("--unmasked", action="store_true", help="keep credentials and e-mail addresses in the internal edition")
        add(
            "--restricted-text", action="store_true", help="keep text that may not be passed on in the internal edition"
        )
        add("--creator", default="", help="who made the corpus, for its metadata")
        add("--licence", default="", help="the licence of the labels")
        add("--url", default="", help="where the corpus will be published")
        add("--date", default="", metavar="YYYY-MM-DD", help="by default, the day of the last label")
        add_json_option(parser)

    def run(self, **options: Any) -> None:
        project, folder = project_named(options["project"]), options["out"].expanduser()
        rounds = [named(project.rounds, name, "round") for name in options["round"]]
        chosen = typed_options(options)
        check_destination(folder)
        job = start_release(
            project=project,
            actor=None,
            rounds=rounds,
            name=options["name"],
            options=chosen,
            in_foreground=True,
        )
        release = releases(project).get(pk=run_in_foreground(job)["release"])
        edition = Edition.PUBLIC if options["public"] else Edition.INTERNAL
        export_edition(release, edition, folder)
        for warning in release_warnings(release, edition):
            self.warn(warning)
        counts = release.manifest["counts"]
        self.report(
            {"turns": counts["turns"], "unresolved": counts["unresolved"]},
            f"Wrote the {edition} edition of “{release}” to {folder}: {counted(counts['turns'], 'settled turn')}, and "
            f"{counted(counts['unresolved'], 'unresolved turn')} apart.",
        )
