"""How far the judge agrees with the people who audited it, and they with each other."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from ingest.audits.kinds import is_blind
from simulation.models import AuditedVerdict, JudgeAudit, VerdictAnswer
from simulation.runs.queries import hidden_outcomes
from smellsort.agreement import LabelAgreement, Rating, Ratings, measure_label
from smellsort.errors import RefusedError
from workspace.models import Member

YES = "yes"
_LARGE = ("outcome__steps", "outcome__task__content", "outcome__run__provenance")
Answers = dict[int, Any]


@dataclass(frozen=True)
class Concord:
    """Between two raters: on whether the task was solved, and on each item of its checklist."""

    first: str
    second: str
    success: LabelAgreement
    checklist: LabelAgreement

    def as_json(self) -> dict[str, Any]:
        return {"raters": [self.first, self.second]} | {
            name: {"items": each.items, "observed": each.observed, "cohen_kappa": each.cohen_kappa.as_json()}
            for name, each in (("success", self.success), ("checklist", self.checklist))
        }


@dataclass(frozen=True)
class Results:
    with_judge: list[Concord]
    among_people: list[Concord]
    disputes: list[tuple[AuditedVerdict, list[str]]]


def results(member: Member, audit: JudgeAudit) -> Results:
    """Only finished auditors count, since the others can still change their answers."""
    if is_blind(member, audit):
        raise RefusedError("You audit here, so the results are hidden from you until you finish.")
    items = {item.pk: item for item in audit.items.select_related("outcome__run", "outcome__task").defer(*_LARGE)}
    given = VerdictAnswer.objects.filter(item__audit=audit, auditor__finished_at__isnull=False)
    people: dict[str, Answers] = defaultdict(dict)
    for answer in given.select_related("auditor__member").order_by("auditor__member__name"):
        people[answer.auditor.member.name][answer.item_id] = answer

    def concord(first: str, second: str, a: Answers, b: Answers) -> Concord:
        shared = [(pk, items[pk].outcome.task_id) for pk in a if pk in b]
        verdicts = [(task, a[pk].success, b[pk].success) for pk, task in shared]
        checks = [(task, *pair) for pk, task in shared for pair in zip(a[pk].met, b[pk].met, strict=True)]
        return Concord(first, second, _agreement(verdicts), _agreement(checks))

    hidden = set(hidden_outcomes(member).values_list("pk", flat=True))
    against = {
        pk: [name for name, own in people.items() if pk in own and own[pk].success != item.success]
        for pk, item in items.items()
    }
    return Results(
        with_judge=[concord("The judge", name, items, own) for name, own in people.items()],
        among_people=[
            concord(a, b, people[a], people[b])
            for a, b in combinations(people, 2)
            if people[a].keys() & people[b].keys()
        ],
        disputes=[(items[pk], names) for pk, names in against.items() if names and items[pk].outcome_id not in hidden],
    )


def _agreement(rows: list[Any]) -> LabelAgreement:
    """Each row is a task and two answers. Verdicts on one task are resampled together."""
    ratings = Ratings(
        Rating(number, str(side), frozenset([YES] * answer), cluster=task)
        for number, (task, *answers) in enumerate(rows)
        for side, answer in enumerate(answers)
    )
    return measure_label(ratings, YES, unit="task")
