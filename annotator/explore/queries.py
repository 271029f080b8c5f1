from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from annotator.labels.blindness import has_yet_to_rate
from annotator.models import TurnNote
from ingest.models import Conversation
from workspace.models import Member


def visible_notes(member: Member, conversation: Conversation) -> QuerySet[TurnNote]:
    """Another expert's note would sway one who has yet to rate the chat."""
    whose = Q(author=member) if has_yet_to_rate(member, conversation) else Q()
    notes = TurnNote.objects.filter(whose, turn__conversation=conversation).select_related("turn", "card__deck")
    return notes.defer("turn__prompt", "turn__reply", "turn__steps").order_by("pk")


def note_or_404(member: Member, pk: int) -> TurnNote:
    note = get_object_or_404(TurnNote, pk=pk, turn__conversation__project=member.project)
    return get_object_or_404(visible_notes(member, note.turn.conversation), pk=pk)
