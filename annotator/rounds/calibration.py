"""A practice round that shows the gold answer after each session."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import Any

from django.db import transaction

from annotator.labels.blindness import Viewer, require_sight
from annotator.labels.queries import turn_states, visible_marks
from annotator.labels.states import Settlement, TurnState
from annotator.models import Assignment, Round, RoundSession
from annotator.rounds.actions import create_round
from annotator.rounds.assigning import BATCH
from annotator.rounds.raters import check_learner
from ingest.models import Session
from ingest.withdrawn import session_is_erased
from smellsort.codebook.lineage import State
from smellsort.errors import InputError, RefusedError
from workspace.models import Member

Gold = list[dict[str, Any]]


@transaction.atomic
def create_calibration(
    *,
    actor: Member | None,
    name: str,
    raters: Iterable[Member],
    earlier_round: Round,
    size: int | None = None,
    instructions: str = "",
    admits_anyone: bool = False,
) -> Round:
    """On the settled sessions of a labelling round. Their answers are copied, so later verdicts change nothing."""
    if earlier_round.is_open_coding or earlier_round.is_calibration:
        raise InputError("Gold answers come from a labelling round.")
    raters = list(raters)
    for rater in raters:
        check_learner(rater, earlier_round)
    gold = dict(islice(_gold_sessions(earlier_round, actor), size))
    if not gold:
        raise RefusedError(
            f"“{earlier_round}” has no gold answers yet. They need a verdict or two raters who agree, "
            "in a round that is closed or in adjudication."
        )
    round = create_round(
        project=earlier_round.project,
        actor=actor,
        name=name,
        raters=raters,
        version=earlier_round.version,
        earlier_round=earlier_round,
        sessions=list(gold),
        code_keys=earlier_round.code_keys,
        raters_per_session=None,
        instructions=instructions,
        admits_anyone=admits_anyone,
        is_calibration=True,
    )
    items = list(round.items.order_by("position"))
    for item, answers in zip(items, gold.values(), strict=True):
        item.gold = answers
    RoundSession.objects.bulk_update(items, ["gold"], batch_size=BATCH)
    return round


def calibration_scores(round: Round, viewer: Viewer) -> dict[int, tuple[int, int]]:
    """For each rater's id, the turns on which they gave exactly the gold codes, and the turns that they rated."""
    require_sight(viewer, round)
    given = defaultdict(set)
    marks = visible_marks(round.project, viewer).filter(rating__assignment__item__round=round).exclude(code_key="")
    for assignment, number, key in marks.values_list("rating__assignment", "rating__turn__number", "code_key"):
        given[assignment, number].add(key)
    agreed: Counter[int] = Counter()
    rated: Counter[int] = Counter()
    submitted = Assignment.objects.filter(item__round=round, item__excluded_reason="", state=Assignment.State.SUBMITTED)
    for assignment, rater, gold in submitted.values_list("pk", "rater", "item__gold"):
        rated[rater] += len(gold)
        agreed[rater] += sum(given[assignment, t["turn"]].difference(t["unsettled"]) == set(t["codes"]) for t in gold)
    return {rater: (agreed[rater], turns) for rater, turns in rated.items()}


def _gold_sessions(round: Round, viewer: Viewer) -> Iterator[tuple[Session, Gold]]:
    """Work that can still change is no gold, and neither is one rater's word."""
    items = round.items.exclude(session_is_erased(round.project_id))
    if round.closed_at is None:
        items = items.filter(locked_at__isnull=False)
    for item, group in groupby(turn_states(round, viewer, items=items), key=lambda state: state.item):
        states = list(group)
        if all(state.settlement != Settlement.SINGLE_RATER for state in states) and any(s.is_settled for s in states):
            yield item.session, [_gold_turn(state) for state in states]


def _gold_turn(state: TurnState) -> dict[str, Any]:
    return {
        "turn": state.number,
        "codes": state.labels,
        "unsettled": [key for key, value in state.states.items() if value not in (State.PRESENT, State.ABSENT)],
        "reason": state.verdict.reason if state.verdict else "",
    }
