from django.db.models import QuerySet

from smellsort.tables import csv_bytes
from taxonomy.board.steps import Rules
from taxonomy.models import Card, Operation, Reconciliation
from workspace.models import Project

DRAFT_RULES = Rules(can_edit_codes=True, needs_reasons=True)


def reconciliations(project: Project) -> QuerySet[Reconciliation]:
    """No expert is blind to these: starting one ends the sorting."""
    found = Reconciliation.objects.filter(iteration__deck__project=project)
    return found.select_related("board", "iteration__deck", "version")


def why_draft_is_locked(draft: Reconciliation) -> str:
    return f"This draft has become the taxonomy “{draft.version}”, so it can no longer change." if draft.version else ""


def log(draft: Reconciliation) -> QuerySet[Operation]:
    return draft.board.operations.select_related("actor")


def log_table(draft: Reconciliation) -> bytes:
    """Changes and comments, in the order in which they were made."""
    rows = [(change.created_at, change.actor.name, change.summary, change.why) for change in log(draft)]
    rows += [
        (
            said.created_at,
            said.author.name,
            f"Commented on #{said.card.number}." if said.card else "Commented.",
            said.text,
        )
        for said in draft.comments.select_related("author", "card")
    ]
    rows.sort(key=lambda row: row[0])
    return csv_bytes(
        ("when", "who", "what", "why"), [(when.isoformat(timespec="seconds"), *rest) for when, *rest in rows]
    )


def history_of(draft: Reconciliation, card: Card) -> list[Operation]:
    return [operation for operation in log(draft) if f"card:{card.number}" in operation.touched]


def settled_cards(draft: Reconciliation) -> set[int]:
    """The numbers of the cards that an expert has decided on, with the sorters' placements in view."""
    marks = (mark for touched in draft.board.operations.values_list("touched", flat=True) for mark in touched)
    return {int(mark.removeprefix("settled:")) for mark in marks if mark.startswith("settled:")}
