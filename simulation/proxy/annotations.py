"""Shows the pool of a recorded chat on its page."""

from collections.abc import Iterator
from typing import Any

from django.dispatch import receiver

from ingest.explore.annotations import Annotation, Annotations, annotations_requested
from ingest.models import Conversation
from simulation.models import RecordedPool
from smellsort.ince import Constraint
from workspace.models import Member


@receiver(annotations_requested)
def pools_of(member: Member, conversation: Conversation, **_: object) -> Annotations:
    rows = RecordedPool.objects.filter(source__project=member.project_id, conversation_key=conversation.key)
    return Annotations([each for row in rows.order_by("turn") for each in _annotations(row.turn, row.notes)])


def _annotations(turn: int, notes: dict[str, Any]) -> Iterator[Annotation]:
    for each in (Constraint(**fields) for fields in notes["pool"]):
        if each.retired_turn in (None, turn):
            status = "retired" if each.retired_turn else f"since turn {each.source_turn}"
            yield Annotation(turn, "constraint", each.statement, "InCE", status=status)
    remarks = [("First draft", problem["reason"]) for problem in notes["found"]]
    remarks += [("Skipped", step) for step in notes["skipped"]]
    remarks += [("Not quoted from the chat", text) for text in notes["dropped"]]
    if remarks or notes["asked"]:
        title = "This reply is InCE’s question" if notes["asked"] else f"Repairs: {notes['repairs']}"
        yield Annotation(turn, "step", title, "InCE", remarks=remarks)
