"""Everything that the comparison page and its API route show."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

from simulation.comparison.pairs import Difference, Pair, compare
from simulation.comparison.smells import SmellCounts, count_smells, counters
from simulation.runs.queries import runs
from simulation.runs.scores import Report, ratio, report, scored
from simulation.runs.settings import MOST_MODELS
from smellsort.errors import InputError
from smellsort.intervals import Estimate
from workspace.models import Member


@dataclass(frozen=True)
class Comparison:
    """`rates` has, for each smell's key, a rate for each run. `flagged` says which runs' to distrust."""

    reports: list[Report]
    pairs: list[Pair]
    counters: dict[str, str]
    counted_by: str
    names: dict[str, str]
    rates: dict[str, list[Estimate]]
    flagged: list[bool]

    @property
    def smell_columns(self) -> list[tuple[Report, bool]]:
        return list(zip(self.reports, self.flagged, strict=True))

    @property
    def smell_rows(self) -> list[tuple[str, list[Estimate]]]:
        return [(self.names[code], rates) for code, rates in self.rates.items()]

    def as_json(self) -> dict[str, Any]:
        return {
            "counted_by": self.counted_by,
            "counters": self.counters,
            "runs": [
                each.as_json()
                | {
                    "smell_rates": {code: rates[place].as_json() for code, rates in self.rates.items()},
                    "repaired_against_this_detector": self.flagged[place],
                }
                for place, each in enumerate(self.reports)
            ],
            "pairs": list(map(_pair_json, self.pairs)),
        }


def comparison(member: Member, run_ids: Sequence[int], counted_by: str = "") -> Comparison:
    chosen = list(runs(member.project).filter(pk__in=run_ids).order_by("pk"))
    if not 0 < len(chosen) == len(set(run_ids)) <= 2 * MOST_MODELS:
        raise InputError(f"Choose from 1 to {2 * MOST_MODELS} of this project's runs.")
    if len({(run.track, run.task_file_id) for run in chosen}) > 1:
        raise InputError("Runs can be compared only on the same tasks and the same track.")
    reports = [report(run) for run in chosen]
    outcomes = [outcome for each in reports for outcome in scored(each.outcomes)]
    smells = count_smells(member, chosen, outcomes, counted_by)
    return Comparison(
        reports,
        pairs=[compare(first, second, smells) for first, second in _pairs(reports)],
        counters=counters(member, chosen),
        counted_by=counted_by,
        names=smells.names,
        rates={code: [_rate(each, code, smells) for each in reports] for code in smells.names},
        flagged=[smells.repaired_against(run) for run in chosen],
    )


def _pairs(reports: list[Report]) -> list[tuple[Report, Report]]:
    """The arms of each model, baseline first, and then each model against the first in the same arm."""
    ordered = sorted(reports, key=lambda each: each.run.ince)
    arms = [(a, b) for a, b in combinations(ordered, 2) if a.run.model == b.run.model]
    leaders = {each.run.ince: each for each in reversed(reports)}
    models = [(leaders[each.run.ince], each) for each in ordered if leaders[each.run.ince].run.model != each.run.model]
    return [*arms, *models] or list(combinations(ordered, 2))


def _rate(report: Report, code: str, smells: SmellCounts) -> Estimate:
    tallies = ((each.task_id, smells.by_outcome.get(each.pk, {}).get(code)) for each in scored(report.outcomes))
    return ratio([(task, tally[0], tally[1]) for task, tally in tallies if tally], "No turn was judged for this smell.")


def _pair_json(pair: Pair) -> dict[str, Any]:
    def table(rows: list[Difference]) -> dict[str, Any]:
        return {row.key: asdict(row) | {"change": row.change.as_json()} for row in rows}

    runs = {"first": pair.first.pk, "second": pair.second.pk}
    return vars(pair) | runs | {"differences": table(pair.differences), "smells": table(pair.smells)}
