"""The distribution table: what it may be made from, and what a reader must be told about it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from django.db.models import Count, Sum

from annotator.labels.blindness import Viewer
from annotator.labels.queries import code_names, is_model_only
from annotator.labels.table import RoundTable
from annotator.models import Round, Verdict
from detectors.models import Run
from detectors.prevalence import units
from detectors.prevalence.units import BY_TURN, GROUPINGS, Observations
from detectors.runs.queries import totals
from ingest.explore.census import chats_stamp
from ingest.explore.filters import Filters, filtered_sessions
from ingest.explore.metadata import PREFIX
from ingest.models import Sample, Session
from smellsort.codebook.questions import session_codes
from smellsort.detection.evaluation import fields_as_json
from smellsort.detection.gold import family_of
from smellsort.detection.prevalence import Prevalence, Units, distribution
from smellsort.errors import InputError, RefusedError
from smellsort.plurals import counted
from taxonomy.versions.queries import codebook_of
from workspace.caching import cached

MOST_GROUPS = 12
_MAX_MONTHS = 36
_OTHERS = "all others"


@dataclass(frozen=True)
class Question:
    """Labels alone, a run alone, or a run corrected by the labels."""

    round: Round | None = None
    run: Run | None = None
    by: str = "model"
    unit: str = "turn"
    reference: str = ""


@dataclass(frozen=True)
class Row:
    key: str
    name: str
    cells: list[Prevalence]


@dataclass(frozen=True)
class Table:
    """The first cell of a row is that of all groups together."""

    question: Question
    groups: list[str]
    rows: list[Row]
    sessions: int
    warnings: list[str]
    # What the cells were counted from: each session's turns, and its group before small ones are pooled.
    observed: Observations
    session_groups: Mapping[int, str]

    @property
    def is_corrected(self) -> bool:
        return bool(self.question.run and self.question.round)

    @property
    def columns(self) -> list[str]:
        return ["All", *self.groups]

    def column_of(self, group: str) -> str:
        return group if group in self.groups else _OTHERS

    @property
    def compared_with(self) -> str:
        return self.question.reference or "the rest"

    @property
    def caption(self) -> str:
        run, round = self.question.run, self.question.round
        bases = {f"the detector {run}": run, f"the labels of “{round}”": round}
        basis = ", corrected by ".join(words for words, is_used in bases.items() if is_used)
        by = GROUPINGS.get(self.question.by, "").lower() or self.question.by.removeprefix(PREFIX)
        caption = f"Share of {self.question.unit}s with each smell, by {by}, from {basis}, with 95% intervals."
        return caption + (" Some turns went unscored." if run and run.job and run.job.has_gaps else "")

    def as_json(self) -> dict[str, Any]:
        head = {"caption": self.caption, "sessions": self.sessions, "warnings": self.warnings}
        codes = [
            {"key": row.key, "name": row.name, "all": fields_as_json(row.cells[0])}
            | {
                "groups": [
                    {"group": name} | fields_as_json(cell)
                    for name, cell in zip(self.groups, row.cells[1:], strict=True)
                ]
            }
            for row in self.rows
        ]
        return head | {"compared_with": self.compared_with, "codes": codes}


def shown_table(question: Question, viewer: Viewer) -> Table:
    """The table without what it was counted from. That of a large round's labels is kept until they change."""
    round, stamp = question.round, None
    if round and not question.run and (answers := RoundTable(round, viewer).stamp):
        verdicts = Verdict.objects.filter(item__round=round).aggregate(Count("pk"), Count("withdrawn_at"))
        items = round.items.aggregate(Count("locked_at"), Sum("raters_wanted"))
        # An import or a split may give its sessions other groups.
        stamp = ("prevalence", question, round.closed_at, answers, verdicts, items, chats_stamp(round.project))
    return cached(stamp, lambda: replace(prevalence_table(question, viewer), observed={}, session_groups={}))


def prevalence_table(question: Question, viewer: Viewer) -> Table:
    run, round = question.run, question.round
    basis = run or round
    if basis is None:
        raise InputError("Choose a round's labels, a detector's run, or both.")
    _check(question)
    names = _code_names(question)
    codes, warnings = list(names), _label_warnings(round) if round else []
    if run and (counts := totals(run))["failed"]:
        warnings.append(
            f"Failed calls left {counts['failed']:,} of the run's {counted(counts['turns'], 'turn')} unscored. They "
            "are left out, and may differ from the rest. Retry them on the run's page."
        )
    observed = units.detected(run, codes) if run else {}
    labels = units.labelled(round, viewer, codes) if round else {}
    of_session = session_codes(codebook_of(basis.version).questions) if basis.version else ()
    for side in (observed, labels):
        units.with_session_codes_spread(side, [at for at, key in enumerate(codes) if key in of_session])
    by_turn = observed if run else labels
    if question.unit == "session":
        observed, labels = units.per_session(observed), units.per_session(labels)
    errors = None
    if run and round and round.sample:
        observed, errors = _in_frame(run, round.sample, observed, warnings), _errors(run, labels, observed, warnings)
    elif run:
        warnings.append("These are a detector's raw figures, errors and all. A labelled random sample corrects them.")
    else:
        observed = labels
    if not observed:
        raise RefusedError("There is nothing to count yet: no session has been judged, or has all its ratings.")
    judged: Any = basis.sessions if isinstance(basis, Run) else basis.items
    sessions = Session.objects.filter(pk__in=judged.values("session"))
    by_session = units.session_groups(basis.project, sessions, question.by)
    rows = units.as_units(observed, question.by, by_session, len(codes))
    groups = _groups(rows, question)
    sample = None if errors is None else _pooled(units.as_units(errors, question.by, by_session, len(codes)), groups)
    question = question if question.reference in groups else replace(question, reference="")
    cells = distribution(_pooled(rows, groups), groups, errors=sample, reference=question.reference or None)
    return Table(
        question,
        groups,
        [Row(key, names[key], row) for key, row in zip(codes, cells, strict=True)],
        len(observed),
        warnings,
        {pk: by_turn[pk] for pk in observed},
        by_session,
    )


def _check(question: Question) -> None:
    run, round = question.run, question.round
    if question.by == BY_TURN and question.unit == "session":
        raise InputError("A session has several turn numbers. Count turns, or group by session length.")
    for sample in (run and run.sample, round and round.sample):
        if sample and not sample.is_random:
            raise RefusedError(f"The sample “{sample}” favours some sessions, so it cannot say how common a smell is.")
    if run and round and round.sample is None:
        raise RefusedError(f"“{round}” is not on a random sample, so it cannot correct a detector.")
    if run and round and round.shows_suggestions:
        raise RefusedError(f"“{round}” was labelled with suggestions in view, so it cannot correct a detector.")
    if run and round and (run.sample or run.source):
        raise RefusedError("Only a run over all coding sessions can be corrected, since the sample stands for those.")


def _code_names(question: Question) -> dict[str, str]:
    if question.run:
        return {code["key"]: code["name"] for code in question.run.profile["codes"]}
    return code_names(question.round) if question.round else {}


def _label_warnings(round: Round) -> list[str]:
    conditions = {
        "These labels are a model's, and no person's.": is_model_only(round),
        "This round is not on a random sample, so its figures describe only its own sessions.": round.sample is None,
        "These labels were made with a detector's suggestions in view.": round.shows_suggestions,
    }
    return [warning for warning, applies in conditions.items() if applies]


def _in_frame(run: Run, sample: Sample, observed: Observations, warnings: list[str]) -> Observations:
    """A sample corrects only the population that it was drawn from."""
    frame = set(filtered_sessions(run.project, Filters.of(sample.filters)).values_list("pk", flat=True))
    inside = {pk: each for pk, each in observed.items() if pk in frame}
    if len(inside) < len(observed):
        warnings.append(f"Both figures are for the frame of the sample: “{sample.frame}”.")
    if len(inside) != sample.frame_size:
        warnings.append(
            f"The sample was drawn from {counted(sample.frame_size, 'session')}, and the run judged "
            f"{len(inside):,} such. The correction holds only if the two are alike."
        )
    return inside


def _errors(run: Run, labels: Observations, observed: Observations, warnings: list[str]) -> Observations:
    """The label minus the detector. On conversations that it was trained on, its errors are too few."""
    trained_on = {family_of(key) for key in run.profile["trained_on"]}
    keys = dict(run.project.conversations.values_list("pk", "key")) if trained_on else {}
    unseen = {pk: each for pk, each in labels.items() if family_of(keys.get(each.conversation, "")) not in trained_on}
    if left_out := len(labels) - len(unseen):
        warnings.append(
            f"The correction leaves out the labelled sessions that the detector was trained on ({left_out:,})."
        )
    return {
        pk: each._replace(values=each.values - observed[pk].values) for pk, each in unseen.items() if pk in observed
    }


def _groups(rows: Units, question: Question) -> list[str]:
    sizes = Counter(rows.groups.tolist())
    if question.by in (BY_TURN, "turns"):
        return sorted(sizes)
    if question.by == "month":
        # The latest months keep their own columns, in their order.
        return sorted(sizes) if len(sizes) <= _MAX_MONTHS else [_OTHERS, *sorted(sizes)[1 - _MAX_MONTHS :]]
    largest = sorted(sizes, key=lambda name: (-sizes[name], name))
    return largest if len(largest) <= MOST_GROUPS else [*largest[: MOST_GROUPS - 1], _OTHERS]


def _pooled(rows: Units, groups: list[str]) -> Units:
    return replace(rows, groups=np.where(np.isin(rows.groups, groups), rows.groups, _OTHERS))
