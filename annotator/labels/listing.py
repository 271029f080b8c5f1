"""Turns with their quotes, as every list behind a code or a figure shows them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from django.core.paginator import Page, Paginator
from django.db.models import Q
from django.db.models.functions import Left
from rest_framework import serializers

from annotator.labels.blindness import Viewer, labelling_rounds, readable_rounds
from annotator.labels.carrying import Carrier
from annotator.labels.queries import turn_states, visible_marks, visible_verdicts
from annotator.labels.states import TurnState
from ingest.models import Turn
from smellsort.codebook.lineage import State, any_of
from taxonomy.models import TaxonomyVersion
from taxonomy.versions.queries import codebook_of

_PAGE_SIZE = 50
_OPENING = 200
_BADGES = {State.PRESENT: "", State.UNRESOLVED: "disputed", State.REVIEW: "needs another look"}


@dataclass
class ListedTurn:
    """`quotes` are pairs of a quote and what was written about it."""

    conversation: int
    turn: int
    quotes: Sequence[tuple[str, str]] = ()
    origin: str = ""
    badge: str = ""
    conversation_id: str = ""
    opening: str = ""


class ListedTurnSerializer(serializers.Serializer):
    conversation = serializers.IntegerField()
    conversation_id = serializers.CharField()
    turn = serializers.IntegerField()
    opening = serializers.CharField(help_text="The start of its prompt.")
    quotes = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField()), help_text="Pairs of a quote and a note."
    )
    origin = serializers.CharField()
    badge = serializers.CharField()


class ListedTurnPageSerializer(serializers.Serializer):
    count = serializers.IntegerField(source="paginator.count")
    pages = serializers.IntegerField(source="paginator.num_pages")
    results = ListedTurnSerializer(source="object_list", many=True)


def listed(state: TurnState, keys: Collection[str], badge: str = "") -> ListedTurn:
    """With the raters' evidence for those codes."""
    marks = (mark for answer in state.answers for mark in answer.marks if mark.code_key in keys)
    quotes = list(dict.fromkeys((mark.quote, mark.note) for mark in marks if mark.quote or mark.note))
    return ListedTurn(state.item.session.conversation_id, state.number, quotes, state.item.round.name, badge)


def page_of_turns(turns: Iterable[ListedTurn], number: object) -> Page:
    """Only this page's turns get their conversation's id and the opening of their prompt."""
    page = Paginator(list(turns), _PAGE_SIZE).get_page(str(number))
    rows = Turn.objects.filter(conversation__in={t.conversation for t in page}, number__in={t.turn for t in page})
    fields = ("conversation", "number", "conversation__key", Left("prompt", _OPENING))
    found = {(pk, turn): (key, opening) for pk, turn, key, opening in rows.values_list(*fields)}
    for turn in page:
        turn.conversation_id, turn.opening = found[turn.conversation, turn.turn]
    return page


def turns_with_code(version: TaxonomyVersion, key: str, viewer: Viewer) -> Iterator[ListedTurn]:
    """Those that have the code, or one under it, or may have. It needs no adjudication, and so locks nothing.

    It reads the viewer's rounds on this version and on earlier ones.
    """
    project, keys = version.project, set(codebook_of(version).under(key))
    rounds = labelling_rounds(project).filter(pk__in=readable_rounds(project, viewer).values("pk"))
    for round in rounds.filter(version__number__lte=version.number) if version.number else rounds:
        assert round.version
        carrier = Carrier(round.version, version)
        fates = {old: carrier.resolve(old) for old in round.code_keys}
        sources = [old for old, fate in fates.items() if keys.intersection(fate.certain + fate.possible)]
        marked = visible_marks(project, viewer).filter(code_key__in=sources).values("rating__assignment__item")
        decided = visible_verdicts(project, viewer).values("item")
        items = round.items.filter(Q(pk__in=marked) | Q(pk__in=decided))
        for state in turn_states(round, viewer, items=items) if sources else ():
            outcome = any_of(found for heir, found in carrier.carry(state.states).items() if heir in keys)
            if outcome in _BADGES:
                yield listed(state, sources, _BADGES[outcome])
