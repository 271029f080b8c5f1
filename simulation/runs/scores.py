"""A run's figures. Unscored tasks are in none of them, and are counted apart."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any

from simulation.models import Outcome, Run
from simulation.runs.queries import outcomes_of
from simulation.tasks.task import LEVELS
from simulation.tracks.registry import TRACKS
from smellsort.intervals import Estimate, cluster_bootstrap, wilson

NOTHING_SCORED = "No task was scored."
EXPERIENCE = {
    "turns": "Turns",
    "first_passing_turn": "First turn whose code passes, where one does",
    "drawn_out": "Share of requirements drawn out by asking",
    "needless_questions": "Needless questions",
    "rating": "The simulated user's rating, 1 to 5",
}


@dataclass(frozen=True)
class Scores:
    """`tasks` counts a task once for each user level. `tokens` is a task's mean, for the model and InCE alone."""

    tasks: int
    unscored: int
    solved: int
    success_rate: Estimate
    turns_to_success: Estimate
    test_pass_rate: Estimate
    tokens: Estimate

    @property
    def scored(self) -> int:
        return self.tasks - self.unscored

    def as_json(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        estimates = {name: value for name, value in values.items() if isinstance(value, Estimate)}
        plain = values | {name: estimate.value for name, estimate in estimates.items()}
        return plain | {"intervals": {name: estimate.as_json() for name, estimate in estimates.items()}}


@dataclass(frozen=True)
class Report:
    run: Run
    outcomes: list[Outcome]
    overall: Scores
    by_level: dict[str, Scores]
    by_domain: dict[str, Scores]
    experience: dict[str, dict[str, Estimate]]
    tokens_by_role: dict[str, int]
    counts: dict[str, int]

    def as_json(self) -> dict[str, Any]:
        run = self.run
        return {
            "model": run.model,
            "ince": run.ince,
            **self.overall.as_json(),
            "id": run.pk,
            "track": run.track,
            "planned": run.planned,
            "by_level": {level: scores.as_json() for level, scores in self.by_level.items()},
            "by_domain": {domain: scores.as_json() for domain, scores in self.by_domain.items()},
            "experience": {
                group: {name: estimate.as_json() for name, estimate in figures.items()}
                for group, figures in self.experience.items()
            },
            "tokens_by_role": self.tokens_by_role,
            "settings_sent": run.provenance.get("settings_sent", {}),
            **self.counts,
        }


def ratio(rows: Sequence[tuple[int, float, float]], undefined: str) -> Estimate:
    """The sum of the second column over that of the third. The first names the task, whose rows are drawn together."""
    if not sum(row[2] for row in rows):
        return Estimate.undefined(undefined)
    values, tasks = [row[1:] for row in rows], [row[0] for row in rows]
    return cluster_bootstrap(values, lambda sums: sums[:, 0] / sums[:, 1], clusters=tasks, undefined=undefined)[0]


def mean(outcomes: Sequence[Outcome], value: Callable[[Outcome], float | None], undefined: str) -> Estimate:
    return ratio([(each.task_id, found, 1) for each in outcomes if (found := value(each)) is not None], undefined)


def scored(outcomes: Sequence[Outcome]) -> list[Outcome]:
    return [each for each in outcomes if each.state != Outcome.State.UNSCORED]


def score(outcomes: Sequence[Outcome], track: str) -> Scores:
    valid = scored(outcomes)
    solved = [each for each in valid if each.is_solved]
    tests = mean(valid, lambda each: each.test_share, NOTHING_SCORED)
    return Scores(
        tasks=len(outcomes),
        unscored=len(outcomes) - len(valid),
        solved=len(solved),
        success_rate=_success_rate(valid),
        turns_to_success=mean(solved, lambda each: each.turns, "No task was solved."),
        test_pass_rate=tests if TRACKS[track].runs_code else Estimate.undefined("This track runs no tests."),
        tokens=mean(valid, lambda each: each.spent, NOTHING_SCORED),
    )


def report(run: Run) -> Report:
    outcomes = list(outcomes_of(run))
    levels = {level: group for level in LEVELS if (group := [each for each in outcomes if each.level == level])}
    domains = sorted({each.task.domain for each in outcomes})
    groups = {"all": outcomes, **levels} if run.track == "interactive" else {}
    tokens: Counter[str] = Counter()
    counts: Counter[str] = Counter()
    for each in outcomes:
        tokens.update(each.tokens)
        counts.update(each.counts)
    return Report(
        run,
        outcomes,
        overall=score(outcomes, run.track),
        by_level={level: score(group, run.track) for level, group in levels.items()},
        by_domain={name: score([each for each in outcomes if each.task.domain == name], run.track) for name in domains},
        experience={name: _experience(group) for name, group in groups.items()},
        tokens_by_role=dict(sorted(tokens.items())),
        counts=dict(sorted(counts.items())),
    )


def _success_rate(valid: Sequence[Outcome]) -> Estimate:
    if not valid:
        return Estimate.undefined(NOTHING_SCORED)
    # Wilson's interval needs independent trials, which one task at three levels is not.
    if len({each.task_id for each in valid}) == len(valid):
        return wilson(sum(each.is_solved for each in valid), len(valid))
    return mean(valid, lambda each: each.is_solved, NOTHING_SCORED)


def _experience(outcomes: Sequence[Outcome]) -> dict[str, Estimate]:
    told = [each for each in scored(outcomes) if each.experience]
    return {
        "turns": mean(told, lambda each: each.turns, NOTHING_SCORED),
        "first_passing_turn": mean(told, lambda each: each.experience.get("first_passing_turn"), "No code passed."),
        "drawn_out": mean(
            told, lambda each: each.experience["drawn_out"] / each.experience["requirements"], NOTHING_SCORED
        ),
        "needless_questions": mean(told, lambda each: each.experience["needless_questions"], NOTHING_SCORED),
        "rating": mean(told, lambda each: each.experience["rating"], "No chat was rated."),
    }
