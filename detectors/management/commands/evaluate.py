from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from detectors.evaluations import actions, scoring, tables
from detectors.models import Evaluation
from detectors.training.queries import model_named, release_named
from detectors.tuning.actions import as_next_version
from detectors.tuning.queries import version_numbered
from smellsort.errors import InputError
from smellsort.files import file_content
from smellsort.llm import resolve_model
from smellsort.plurals import counted
from workspace.command import SmellsortCommand, add_json_option, add_project_option, usage_error
from workspace.endpoints.batches import add_batch_options, batch_files, requests_written
from workspace.endpoints.forms import add_cap_options, cap_from
from workspace.endpoints.plans import configured_endpoints
from workspace.jobs.foreground import run_in_foreground
from workspace.projects.queries import project_named


class Command(SmellsortCommand):
    help = "Scores a detector, or a file of predictions, against a release."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_project_option(parser)
        parser.add_argument("--release", metavar="R", help="the release's name; the newest by default")
        parser.add_argument("--detector", metavar="NAME", help="rules (the default), learned, llm, or an installed one")
        which = parser.add_mutually_exclusive_group()
        which.add_argument("--trained", metavar="NAME", help="for learned: the model; the newest by default")
        which.add_argument("--folds", type=int, metavar="K", help="cross-validate learned, grouped by conversation")
        which.add_argument("--model", default="", metavar="M", help="for llm: the judge, as model or model@endpoint")
        which.add_argument("--tuned", type=int, metavar="N", help="for llm: the judge of that tuning version")
        which.add_argument("--predictions", type=Path, metavar="FILE", help="findings that were made elsewhere")
        parser.add_argument("--split", choices=Evaluation.Split.values, help="test by default")
        parser.add_argument("--live", action="store_true", help="judge each turn without the later ones")
        parser.add_argument("--no-examples", action="store_true", help="for llm: show none from the training split")
        parser.add_argument("--check", action="store_true", help="for llm: check each finding in a second call")
        parser.add_argument("--tune", action="store_true", help="for llm: score a tuning version, on validation")
        parser.add_argument("--was-trained", action="store_true", help="the predictions' maker trained on this release")
        parser.add_argument("--threshold", type=float, metavar="X", help="the least score of a predicted finding")
        parser.add_argument("--against", type=int, metavar="ID", help="also compare with that earlier evaluation")
        parser.add_argument("--seed", type=int, default=1, help="of the folds")
        add_cap_options(parser)
        add_batch_options(parser)
        add_json_option(parser)

    def run(self, **options: Any) -> None:
        project = project_named(options["project"])
        release = release_named(project, options["release"])
        rival = project.evaluations.filter(pk=options["against"], release=release).exclude(finished_at=None).first()
        if options["against"] is not None and rival is None:
            raise InputError(f"There is no finished evaluation {options['against']} against “{release}”.")
        if options["tune"] and (not options["model"] or options["no_examples"] or options["split"] in ("test", "all")):
            raise usage_error("--tune needs --model. It shows examples, and scores the validation split alone.")
        evaluation = Evaluation(project=project, release=release, split=options["split"] or "test")
        with batch_files(options, uses_model=bool(options["model"] or options["tuned"]), warn=self.warn):
            if options["predictions"]:
                self._score_file(evaluation, options)
            else:
                self._score_detector(evaluation, options)
            if requests := requests_written():
                self.report({"requests": requests}, "Nothing is scored until every request has its result.")
                return
        evaluation.refresh_from_db()
        document, lines = scoring.as_document(evaluation), _lines(evaluation)
        if rival:
            document["comparison"] = scoring.compare(evaluation, rival)
            lines.append(
                f"Micro-F1 minus that of {rival}: {tables.shown(document['comparison']['micro']['difference'])}"
            )
        if not evaluation.result["headline"]:
            self.warn(scoring.NO_HEADLINE)
        self.report(document, "\n".join(lines))
        if failed := evaluation.result["failed"]:
            self.warn(f"Failed calls left turns unscored: {failed:,}. Run this again to retry those alone.")
            self.exit_incomplete()

    def _score_file(self, evaluation: Evaluation, options: dict[str, Any]) -> None:
        path = options["predictions"]
        if options["detector"]:
            raise usage_error("Give --predictions or --detector, not both.")
        content = file_content(path)
        actions.evaluate_predictions(
            evaluation=evaluation,
            content=content,
            name=path.name,
            was_trained=options["was_trained"],
            threshold=options["threshold"],
        )

    def _score_detector(self, evaluation: Evaluation, options: dict[str, Any]) -> None:
        is_learned = options["trained"] or options["folds"] is not None
        evaluation.detector = options["detector"] or (
            "learned" if is_learned else "llm" if options["model"] or options["tuned"] is not None else "rules"
        )
        for name in ("live", "folds", "seed", "model"):
            setattr(evaluation, name, options[name])
        if options["trained"] or (evaluation.detector == "learned" and evaluation.folds is None):
            evaluation.trained_model = model_named(evaluation.project, options["trained"])
        evaluation.checks = options["check"]
        if options["tuned"] is not None:
            evaluation.tuned = version_numbered(evaluation.project, options["tuned"])
            evaluation.model = evaluation.tuned.model
        if evaluation.calls_a_model:
            resolve_model(evaluation.model, configured_endpoints())
            evaluation.examples_from = None if options["no_examples"] else evaluation.release
            if options["tune"]:
                as_next_version(evaluation)
            self.warn(str(actions.plan_evaluation(evaluation)))
        actions.start_evaluation(actor=None, evaluation=evaluation, cap=cap_from(options), in_foreground=True)
        if evaluation.job:
            run_in_foreground(evaluation.job)


def _lines(evaluation: Evaluation) -> list[str]:
    scores = evaluation.result[tables.main_part(evaluation)]
    headers, rows = tables.printed(evaluation)
    cells = [list(map(str, row)) for row in (headers, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    title = f"Evaluation {evaluation.pk}: {evaluation} against “{evaluation.release}”"
    counts = f"{counted(scores['turns'], 'turn')} of {counted(scores['sessions'], 'session')}"
    lines = [f"{title}, {evaluation.get_split_display().lower()}: {counts}."]
    lines += ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
    if scores["top_fifth"] is not None:
        lines.append(f"Ranked by score, the top fifth of the turns holds {scores['top_fifth']:.0%} of the smelly ones.")
    lines += [f"Threshold of {code}: {value:.2f}" for code, value in evaluation.result.get("thresholds", {}).items()]
    return [*lines, *filter(None, [scoring.note_on_test_split(evaluation)])]
