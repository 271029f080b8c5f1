from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.db.models import Sum

from ingest.explore import indexing
from ingest.sessions import actions
from ingest.sessions.jobs import PART_TURNS
from ingest.sessions.queries import split_counts
from smellsort.llm import resolve_model
from smellsort.plurals import counted
from workspace.command import SmellsortCommand, add_json_option, add_project_option, usage_error
from workspace.endpoints.batches import add_batch_options, batch_files, requests_written
from workspace.endpoints.forms import add_cap_options, cap_from
from workspace.endpoints.plans import configured_endpoints
from workspace.jobs.foreground import run_in_foreground
from workspace.jobs.helpers import MIN_PARTS, RUN_JOBS
from workspace.models import Job, Project
from workspace.processes import start
from workspace.projects.queries import project_named

DEFAULT_MODEL = "gpt-4o-mini"
_MODEL_OPTIONS = ("model", "only_unsure", "max_calls", "max_tokens", "batch_out", "batch_in")


class Command(SmellsortCommand):
    help = "Finds the coding sessions of new and extended conversations. People's corrections are kept."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_project_option(parser)
        parser.add_argument(
            "--method",
            choices=["local", "llm", "whole"],
            default="local",
            help="llm sends text to a model; whole makes each conversation one session",
        )
        parser.add_argument("--again", action="store_true", help="also redo the local method's earlier work")
        parser.add_argument("--model", metavar="M", help=f"a model, or model@endpoint; {DEFAULT_MODEL} by default")
        parser.add_argument("--only-unsure", action="store_true", help="send only what the local method is unsure of")
        add_cap_options(parser)
        add_batch_options(parser)
        add_json_option(parser)

    def run(self, **options: Any) -> None:
        uses_model = options["method"] == "llm"
        if not uses_model and (stray := next(filter(options.get, _MODEL_OPTIONS), None)):
            raise usage_error(f"--{stray.replace('_', '-')} needs --method llm.")
        project, model = project_named(options["project"]), options["model"] or DEFAULT_MODEL
        with batch_files(options, uses_model=uses_model, warn=self.warn):
            if uses_model:
                resolve_model(model, configured_endpoints())
            scope = {"again": options["again"], "whole": options["method"] == "whole"}
            job = actions.start_split(project=project, actor=None, in_foreground=True, **scope)
            with _indexing_meanwhile(project):
                result = run_in_foreground(job)
            if uses_model:
                result = self._split_with_model(project, model, options)
            if options["batch_out"]:
                result["requests"] = requests_written()
        for failure in result["skipped"]:
            self.warn(f"Kept the earlier split of {failure['conversation_id']}: {failure['reason']}")
        counts = split_counts(project)
        self.report(
            asdict(counts) | result,
            f"Split {result['split']:,} of {counted(counts.conversations, 'conversation')}. "
            f"Coding sessions: {counts.sessions:,}, of which multi-turn: {counts.multi_turn:,}. "
            f"Unsure, and worth a review: {counts.unsure:,}.",
        )
        if result["failed"]:
            self.exit_incomplete()

    def _split_with_model(self, project: Project, model: str, options: dict[str, Any]) -> dict[str, Any]:
        scope = {"project": project, "model": model, "only_unsure": options["only_unsure"]}
        plan = actions.plan_model_split(**scope)
        self.warn(str(plan))
        job = actions.start_model_split(actor=None, plan=plan, cap=cap_from(options), in_foreground=True, **scope)
        return run_in_foreground(job)


@contextmanager
def _indexing_meanwhile(project: Project) -> Iterator[None]:
    """With no server running, a large import's search index still waits to be built. Another core does that now."""
    waiting = project.jobs.filter(kind=indexing.KIND, state=Job.State.QUEUED).first()
    turns = project.conversations.aggregate(turns=Sum("turn_count", default=0))["turns"] if waiting else 0
    if waiting is None or settings.PROCESSES < 2 or turns < MIN_PARTS * PART_TURNS:
        yield
        return
    with start(RUN_JOBS, waiting.pk) as indexer:
        yield
        indexer.wait()
