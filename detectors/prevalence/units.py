"""A round's labels or a run's findings as the rows that prevalence is estimated from."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet

from annotator.adjudication.queue import finished_items
from annotator.labels.blindness import Viewer
from annotator.labels.states import TurnState
from annotator.labels.table import RoundTable
from annotator.models import Round
from detectors.models import Run
from detectors.runs.queries import covered_codes
from ingest.explore.metadata import PREFIX, metadata_names
from ingest.models import Sample, Session
from ingest.samples.frames import stratifier_for
from smellsort.codebook.lineage import State
from smellsort.detection.prevalence import Units
from smellsort.intervals import Floats
from workspace.models import Project

BY_TURN = "turn"
GROUPINGS = {
    "model": "Model",
    "source": "Source",
    "programming_language": "Programming language",
    "language": "Human language",
    "turns": "Session length",
    "month": "Month",
    BY_TURN: "Turn number in the session",
}
_LAST_TURN_SHOWN = 8
_VALUES = {State.PRESENT: 1.0, State.ABSENT: 0.0}


def groupings(project: Project) -> dict[str, str]:
    return GROUPINGS | {PREFIX + name: name for name in metadata_names(project)}


class Observed(NamedTuple):
    """`values` has a row for each of the session's turns and a column a code, with NaN for what was not judged."""

    conversation: int
    weight: float
    values: Floats


# By the session's primary key.
Observations = dict[int, Observed]


def labelled(round: Round, viewer: Viewer, codes: Sequence[str]) -> Observations:
    """Of the sessions that have all their ratings. A disputed turn counts as not judged."""
    chances = _chances(round.sample)
    for session, replaced in (
        round.items.exclude(replaces=None).order_by("pk").values_list("session", "replaces__session")
    ):
        chances.setdefault(session, chances.get(replaced, 1.0))
    table, sessions = RoundTable(round, viewer), {}
    answers, cases = table.answers, _values([case.states for case in table.cases], codes)[table.case]
    starts = np.flatnonzero(answers.is_first).tolist()
    spans = dict(zip(answers.item[starts].tolist(), pairwise([*starts, len(cases)]), strict=True))
    rows = finished_items(round).order_by("position", "pk")
    for item, session, conversation, count in rows.values_list(
        "pk", "session", "session__conversation", "session__turn_count"
    ):
        if item in spans:
            values = cases[slice(*spans[item])]
            if len(values) != count:
                values = _with_unrated_turns(table.states(list(range(*spans[item]))), codes)
            sessions[session] = Observed(conversation, 1 / chances.get(session, 1.0), values)
    return sessions


def _values(turns: Sequence[Mapping[str, State]], codes: Sequence[str]) -> Floats:
    values = [[_VALUES.get(states.get(code, State.NOT_ASSESSED), np.nan) for code in codes] for states in turns]
    return np.array(values).reshape(len(turns), len(codes))


def _with_unrated_turns(rated: Sequence[TurnState], codes: Sequence[str]) -> Floats:
    by_number = {state.number: state.states for state in rated}
    return _values([by_number.get(number, {}) for number in rated[0].item.session.turn_numbers], codes)


def detected(run: Run, codes: Sequence[str]) -> Observations:
    chances, columns = _chances(run.sample), {code: column for column, code in enumerate(codes)}
    covered = covered_codes(run.profile["codes"])
    clean = np.array([0.0 if code in covered else np.nan for code in codes])
    found = defaultdict(list)
    findings = run.findings.filter(is_doubt=False, code__in=codes)
    for session, number, code in findings.values_list("session", "turn__number", "code"):
        found[session].append((number, code))
    observations = {}
    rows = run.sessions.values_list("session", "session__conversation", "session__turn_numbers", "unjudged")
    for session, conversation, numbers, unjudged in rows.iterator(5000):
        values = clean[None].repeat(len(numbers), axis=0)
        for number, code in found.get(session, ()):
            values[numbers.index(number), columns[code]] = 1
        for number, keys in unjudged.items():
            values[numbers.index(int(number)), [columns[key] for key in keys]] = np.nan
        observations[session] = Observed(conversation, 1 / chances.get(session, 1.0), values)
    return observations


def with_session_codes_spread(observations: Observations, columns: Collection[int]) -> Observations:
    """A session's answer is stored on one of its turns, and holds for all of them."""
    for each in observations.values():
        for column in columns:
            each.values[:, column] = np.fmax.reduce(each.values[:, column])
    return observations


def per_session(observations: Observations) -> Observations:
    """A session has a smell if any turn has. One with an unjudged turn is left out even so, or the yeses would gain."""
    return {pk: each._replace(values=each.values.max(axis=0, keepdims=True)) for pk, each in observations.items()}


def session_groups(project: Project, sessions: QuerySet[Session], by: str) -> dict[int, str]:
    if by == BY_TURN:
        return {}
    stratifier = stratifier_for(project, by)
    return {pk: stratifier.stratum(value) for pk, value in sessions.values_list("pk", stratifier.field).iterator(5000)}


def as_units(observations: Observations, by: str, groups: Mapping[int, str], width: int) -> Units:
    lengths = [len(each.values) for each in observations.values()]
    names = turn_names(lengths) if by == BY_TURN else np.repeat([groups[pk] for pk in observations], lengths)
    return Units(
        np.repeat(np.array([each.conversation for each in observations.values()], dtype=np.intp), lengths),
        np.array(list(names), dtype=str),
        np.repeat([each.weight for each in observations.values()], lengths),
        np.concatenate([np.empty((0, width)), *(each.values for each in observations.values())]),
    )


def turn_names(lengths: Iterable[int]) -> Iterator[str]:
    for length in lengths:
        for place in range(1, length + 1):
            yield f"turn {place}" if place < _LAST_TURN_SHOWN else f"turn {_LAST_TURN_SHOWN} or later"


def _chances(sample: Sample | None) -> dict[int, float]:
    draws = sample.draws.values_list("session", "inclusion_probability") if sample else ()
    return {session: chance for session, chance in draws if chance}
