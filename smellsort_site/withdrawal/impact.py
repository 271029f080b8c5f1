"""What a withdrawal would touch. It counts rated turns and not marks, so it tells a blind owner nothing."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from annotator.models import Rating, RoundSession
from corpus.models import ReleasedConversation
from ingest.models import SampledSession, Source
from ingest.sources.queries import conversations_touched, turns_from
from smellsort_site.withdrawal.elsewhere import held_elsewhere
from taxonomy.models import Card, CodeExample


@dataclass(frozen=True)
class Impact:
    conversations: int
    turns: int
    ratings: int
    cards: int
    examples: int
    samples: list[str]
    rounds: list[str]
    releases: list[str]
    elsewhere: list[str]


def cards_quoting(source: Source) -> QuerySet[Card]:
    """A card of a whole session has no turn, and quotes the session's opening."""
    cards = Card.objects.filter(deck__project=source.project_id)
    return cards.filter(
        Q(turn__conversation__source=source)
        | Q(turn__added_by=source)
        | Q(turn=None, session__conversation__in=conversations_touched(source))
    )


def impact_of(source: Source) -> Impact:
    chats, turns = conversations_touched(source), turns_from(source)
    examples = CodeExample.objects.filter(code__version__project=source.project_id)
    draws = SampledSession.objects.filter(session__conversation__in=chats)
    items = RoundSession.objects.filter(session__conversation__in=chats)
    released = ReleasedConversation.objects.filter(conversation__in=chats)
    return Impact(
        conversations=chats.count(),
        turns=turns.count(),
        ratings=Rating.objects.filter(turn__in=turns).count(),
        cards=cards_quoting(source).count(),
        examples=examples.filter(conversation_key__in=chats.values("key")).count(),
        samples=sorted(set(draws.values_list("sample__name", flat=True))),
        rounds=sorted(set(items.values_list("round__name", flat=True))),
        releases=sorted(set(released.values_list("release__name", flat=True))),
        elsewhere=held_elsewhere(source),
    )
