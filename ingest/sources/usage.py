"""Whether any work rests on some chats. Later apps point at them, so this finds their rows without importing them."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.db import models

from ingest.models import Conversation, Session, Turn

Rows = Mapping[type[models.Model], models.QuerySet[Any]]


def rows_of(conversations: models.QuerySet[Conversation]) -> Rows:
    return {
        Conversation: conversations,
        Session: Session.objects.filter(conversation__in=conversations),
        Turn: Turn.objects.filter(conversation__in=conversations),
    }


def is_guarded(targets: Rows) -> bool:
    """People's work guards what it needs with RESTRICT."""
    return any(rows.exists() for field, rows in _pointing_at(targets) if field.on_delete is models.RESTRICT)


def is_referred_to(targets: Rows) -> bool:
    """This also counts what would go with them, such as a detector's findings."""
    return any(
        rows.exists()
        for field, rows in _pointing_at(targets)
        if field.on_delete is models.RESTRICT or field.related_model._meta.app_label != "ingest"
    )


def _pointing_at(targets: Rows) -> Iterator[tuple[Any, models.QuerySet[Any]]]:
    for model, rows in targets.items():
        for relation in model._meta.get_fields(include_hidden=True):
            if isinstance(relation, models.ManyToOneRel):
                field = relation.field
                yield relation, field.model._base_manager.filter(**{f"{field.name}__in": rows.values("pk")})
