"""Two runs against each other, on the tasks that both scored."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from simulation.comparison.smells import SmellCounts
from simulation.models import Outcome, Run
from simulation.runs.scores import Report, ratio, scored
from simulation.tracks.registry import TRACKS
from smellsort.intervals import Estimate, cluster_bootstrap

NOTHING_SHARED = "No task was scored in both runs."
Match = tuple[Outcome, Outcome]


@dataclass(frozen=True)
class Difference:
    """`change` is the second run's figure less the first's. A share runs from 0 to 1."""

    key: str
    title: str
    is_share: bool
    first: float | None
    second: float | None
    change: Estimate
    is_flagged: bool = False


@dataclass(frozen=True)
class Pair:
    """`p_value` is McNemar's, exact. It is None where a task occurs at several levels, which are not independent."""

    first: Run
    second: Run
    shared: int
    both_solved: int
    only_first: int
    only_second: int
    p_value: float | None
    differences: list[Difference]
    smells: list[Difference]
    other_settings: list[str]


def compare(first: Report, second: Report, smells: SmellCounts) -> Pair:
    theirs = {(each.task_id, each.level): each for each in scored(second.outcomes)}
    matches = [(mine, theirs[key]) for mine in scored(first.outcomes) if (key := (mine.task_id, mine.level)) in theirs]
    both = [(a, b) for a, b in matches if a.is_solved and b.is_solved]
    only_first = sum(a.is_solved for a, _ in matches) - len(both)
    only_second = sum(b.is_solved for _, b in matches) - len(both)
    differences = [
        _of_means("success_rate", "Success rate", matches, lambda each: each.is_solved, is_share=True),
        _of_means("test_pass_rate", "Test pass rate", matches, lambda each: each.test_share, is_share=True),
        _of_means("turns", "Turns, on the tasks that both solved", both, lambda each: each.turns),
        _of_means("tokens", "Tokens a task, of the model and InCE", matches, lambda each: each.spent),
    ]
    if not TRACKS[first.run.track].runs_code:
        del differences[1]
    is_flagged = smells.repaired_against(first.run) or smells.repaired_against(second.run)
    is_independent = 0 < len(matches) == len({a.task_id for a, _ in matches})
    return Pair(
        first.run,
        second.run,
        shared=len(matches),
        both_solved=len(both),
        only_first=only_first,
        only_second=only_second,
        p_value=mcnemar(only_first, only_second) if is_independent else None,
        differences=differences,
        smells=[_of_rates(code, matches, smells, is_flagged=is_flagged) for code in smells.names],
        other_settings=_other_settings(first.run, second.run),
    )


def mcnemar(only_first: int, only_second: int) -> float:
    discordant = only_first + only_second
    tail = sum(math.comb(discordant, count) for count in range(min(only_first, only_second) + 1))
    return min(1.0, 2 * tail / 2**discordant)


def _of_means(
    key: str, title: str, matches: Sequence[Match], value: Callable[[Outcome], float], *, is_share: bool = False
) -> Difference:
    first, second = (sum(value(pair[side]) for pair in matches) / len(matches) if matches else None for side in (0, 1))
    undefined = "No task was solved in both runs." if key == "turns" else NOTHING_SHARED
    change = ratio([(a.task_id, value(b) - value(a), 1) for a, b in matches], undefined)
    return Difference(key, title, is_share, first, second, change)


def _of_rates(code: str, matches: Sequence[Match], smells: SmellCounts, *, is_flagged: bool) -> Difference:
    def tally(outcome: Outcome) -> list[float]:
        return smells.by_outcome.get(outcome.pk, {}).get(code, [0, 0])

    judged = [(a, b) for a, b in matches if tally(a)[1] and tally(b)[1]]
    if not judged:
        undefined = Estimate.undefined("No task was judged for this smell in both runs.")
        return Difference(code, smells.names[code], True, None, None, undefined)
    rows = [[*tally(a), *tally(b)] for a, b in judged]
    totals = [sum(column) for column in zip(*rows, strict=True)]
    [change] = cluster_bootstrap(
        rows, lambda sums: sums[:, 2] / sums[:, 3] - sums[:, 0] / sums[:, 1], clusters=[a.task_id for a, _ in judged]
    )
    return Difference(code, smells.names[code], True, totals[0] / totals[1], totals[2] / totals[3], change, is_flagged)


def _other_settings(first: Run, second: Run) -> list[str]:
    """What differs beside the model and InCE, and so could explain a difference."""
    names = [*TRACKS[first.track].roles, "temperature", "reply_tokens", *["max_turns"] * (first.track != "direct")]
    return [name.replace("_", " ") for name in names if first.settings[name] != second.settings[name]]
