import math
from argparse import ArgumentParser
from collections import Counter
from typing import Any

from simulation.runs import actions
from simulation.runs.planning import plan_launch
from simulation.runs.scores import Report, report
from simulation.runs.settings import MOST_REPAIRS, MOST_TRIES, MOST_TURNS, Settings
from simulation.tasks.reading import read_tasks
from simulation.tasks.task import LEVELS
from simulation.tracks.registry import TRACKS
from smellsort.ince.options import PARTS
from smellsort.plurals import counted
from smellsort.ranges import SEED
from workspace.command import SmellsortCommand, add_json_option, usage_error
from workspace.endpoints.api import PlanSerializer
from workspace.endpoints.forms import add_cap_options, cap_from, count
from workspace.jobs.foreground import run_in_foreground
from workspace.projects.actions import get_or_create_project

_RANGES = {
    "max_turns": MOST_TURNS,
    "max_repairs": MOST_REPAIRS,
    "answer_tries": MOST_TRIES,
    "temperature": 2,
}


class Command(SmellsortCommand):
    help = "Run a model through tasks, with or without InCE"

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("tasks", metavar="TASKS", help="a WildBench, HumanEval or Smellsort task file, a folder, or `starter`")
        add("--model", required=True, action="append", metavar="M", help="MODEL or MODEL@ENDPOINT; repeat to compare")
        add("--track", choices=TRACKS, help="by default direct where the tasks have tests, and otherwise feedback")
        add("--ince", action="store_true", help="put InCE around the model")
        add("--paired", action="store_true", help="run the baseline and InCE on the same tasks")
        add("--project", default="simulations", metavar="P", help="where the transcripts go (default: simulations)")
        add("--judge", metavar="M", help="the judge's model; by default the first --model")
        add("--user", metavar="M", help="the simulated user's model; by default the first --model")
        add("--agent", metavar="M", help="the model of InCE's agents; by default the one that it wraps")
        add("--without", action="append", choices=PARTS, help="switch a part of InCE off; can be repeated")
        add("--max-repairs", type=int, metavar="N", help="of one draft (default: 2)")
        add("--level", dest="levels", action="append", choices=LEVELS, help="only this user level; can be repeated")
        add("--limit", type=count, metavar="N", help="only the first N tasks")
        add("--max-turns", type=count, metavar="N", help="of one task (default: 11)")
        add("--temperature", type=float, metavar="T", help="of the model under test (default: 0)")
        add("--reply-tokens", type=count, metavar="N", help="the most tokens in one message of the chat")
        add("--answer-tries", type=count, metavar="N", help="for a valid answer of the judge or an agent (default: 3)")
        add("--seed", type=int, metavar="N", help="passed to the endpoints (default: 1)")
        add_cap_options(parser)
        add("--estimate", action="store_true", help="only say what would be sent where")
        add("--fresh", action="store_true", help="start anew, even if the same command left tasks to do")
        add_json_option(parser)

    def run(self, **options: Any) -> None:
        arm = "both" if options["paired"] else "ince" if options["ince"] else "baseline"
        _check_usage(options, arm)
        SEED.checked(options["seed"] or 0)
        launch = plan_launch(read_tasks(options["tasks"]), options["model"], arm, Settings.of(options))
        skipped = [*launch.found.skipped, *launch.unsuitable]
        for skip in skipped:
            self.warn(f"Skipped {skip}")
        if options["estimate"]:
            self.report(PlanSerializer(launch.plan).data, str(launch.plan))
            return
        project = get_or_create_project(name=options["project"])
        runs = actions.create_runs(project=project, actor=None, launch=launch, may_resume=not options["fresh"])
        if runs[0].jobs.exists():
            self.warn("Taking up where the same command stopped. Use --fresh to start anew.")
        plan = actions.remaining_plan(runs)
        self.warn(str(plan))
        run_in_foreground(actions.start_runs(actor=None, chosen=runs, plan=plan, cap=cap_from(options)))
        reports = [report(run) for run in runs]
        for each in reports:
            self._warn_of_gaps(each)
        document = {
            "runs": [each.as_json() for each in reports],
            "not_coding": launch.found.not_coding,
            "skipped": [skip.as_json() for skip in skipped],
        }
        self.report(document, "\n\n".join(map(_as_text, reports)))
        if skipped:
            self.exit_incomplete()

    def _warn_of_gaps(self, report: Report) -> None:
        causes = Counter(each.note for each in report.outcomes if each.state == each.State.UNSCORED)
        for cause, tasks in causes.most_common(5):
            self.warn(f"{report.run.label}: {tasks} unscored. {cause}")
        if causes:
            self.warn("Run the same command again to try only the unscored tasks.")
        if steps := report.counts.get("ince_steps_skipped"):
            self.warn(f"{report.run.label}: InCE skipped {counted(steps, 'step')} that got no usable answer.")


def _check_usage(options: dict[str, Any], arm: str) -> None:
    for name, most in _RANGES.items():
        if options[name] is not None and not (math.isfinite(options[name]) and 0 <= options[name] <= most):
            raise usage_error(f"--{name.replace('_', '-')} must not be negative or above {most}.")
    if arm == "baseline" and (options["without"] or options["agent"] or options["max_repairs"] is not None):
        raise usage_error("--without, --agent and --max-repairs are about InCE. Add --ince or --paired.")


def _as_text(report: Report) -> str:
    run, overall = report.run, report.overall
    lines = [f"{run.label}, {run.track} track: {overall.solved} of {overall.tasks} solved, {overall.unscored} unscored"]
    groups = {"all": overall, **report.by_level, **(report.by_domain if len(report.by_domain) > 1 else {})}
    for name, scores in groups.items():
        tests = f", tests passed {scores.test_pass_rate:.0%}" if TRACKS[run.track].runs_code else ""
        lines.append(
            f"  {name}: success {scores.success_rate:.0%}, turns to success {scores.turns_to_success:.1f}{tests}"
        )
    if experience := report.experience.get("all"):
        lines.append(
            "  experience: " + ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in experience.items())
        )
    return "\n".join(lines)
