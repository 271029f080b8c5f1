from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from ingest.explore.filters import Filters
from ingest.samples.actions import draw_sample
from ingest.samples.frames import STRATA
from ingest.samples.listed import narrowed, read_ids
from ingest.sources.queries import source_named
from smellsort.files import file_content
from smellsort.plurals import counted
from workspace.command import SmellsortCommand, add_json_option, add_project_option
from workspace.names import named
from workspace.projects.queries import project_named


class Command(SmellsortCommand):
    help = "Draw a seeded sample of the multi-turn coding sessions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_project_option(parser)
        parser.add_argument("--name", required=True, metavar="S")
        parser.add_argument("--size", type=int, metavar="N", help="by Cochran's formula if left out")
        parser.add_argument("--seed", type=int, default=1, metavar="N", help="1 if left out")
        parser.add_argument("--confidence", type=float, default=95, metavar="PERCENT", help="95 if left out")
        parser.add_argument("--margin", type=float, default=5, metavar="PERCENT", help="5 if left out")
        parser.add_argument("--stratify-by", default="", metavar="BY", help=f"{', '.join(STRATA)} or metadata:NAME")
        parser.add_argument("--equal-strata", action="store_true", help="draw as many from each stratum")
        parser.add_argument("--leave-out", action="append", default=[], metavar="S", help="an earlier sample")
        parser.add_argument("--model", default="")
        parser.add_argument("--language", default="")
        parser.add_argument("--programming-language", default="", metavar="LANGUAGE")
        parser.add_argument("--min-turns", type=int, metavar="N", help="2 if left out, or with --ids 1")
        parser.add_argument("--max-turns", type=int, metavar="N")
        parser.add_argument("--simulated", action="store_true", help="draw simulated chats, and not real ones")
        parser.add_argument("--where", action="append", metavar="NAME=VALUE", help="a filter on metadata")
        parser.add_argument("--source", metavar="NAME", help="only the conversations of this source")
        parser.add_argument("--ids", type=Path, metavar="FILE", help="the sessions of these conversations: not random")
        add_json_option(parser)

    def run(self, **options: Any) -> None:
        project = project_named(options["project"])
        options["source"] = options["source"] and source_named(project, options["source"]).pk
        ids = read_ids(file_content(options["ids"]), options["ids"].name) if options["ids"] else None
        filters, skipped = narrowed(project, Filters.of(options), ids)
        sample = draw_sample(
            project=project,
            actor=None,
            filters=filters,
            leave_out=[named(project.samples, name, "sample") for name in options["leave_out"]],
            confidence=options["confidence"] / 100,
            margin=options["margin"] / 100,
            **{key: options[key] for key in ("name", "size", "seed", "stratify_by", "equal_strata")},
        )
        sessions = list(sample.draws.values_list("session__key", flat=True))
        self.report(
            {"frame": sample.frame_size, "size": sample.size, "seed": sample.seed, "sessions": sessions}
            | ({} if sample.is_random else {"is_random": False, "skipped": skipped}),
            f"“{sample.name}” holds {sample.size:,} of {counted(sample.frame_size, 'session')}, "
            f"with the seed {sample.seed}.{'' if sample.is_random else ' It is not random.'}",
        )
        for reason in skipped:
            self.warn(reason)
        if skipped:
            self.exit_incomplete()
