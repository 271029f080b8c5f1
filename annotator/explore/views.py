from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from annotator.explore import actions
from annotator.explore.api import DumpQuerySerializer, NewTurnNoteSerializer, NoteCardSerializer, dump_download
from annotator.explore.queries import note_or_404
from ingest.explore.views import TURNS_A_PAGE
from ingest.models import Turn
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.ids import chosen
from workspace.web.navigation import project_url
from workspace.web.rest import parsed


@project_page(post=Role.EXPERT)
def note_create(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    conversation = get_object_or_404(member.project.conversations, pk=pk)
    note = actions.add_note(actor=member, conversation=conversation, **parsed(NewTurnNoteSerializer, request.POST))
    return _back(member, note.turn, f"note-{note.pk}")


@project_page(post=Role.EXPERT)
def note_delete(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    note = note_or_404(member, pk)
    actions.delete_note(actor=member, note=note)
    return _back(member, note.turn, f"turn-{note.turn.number}")


@project_page(post=Role.EXPERT)
def note_card(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    note = note_or_404(member, pk)
    deck = chosen(member.project.decks, parsed(NoteCardSerializer, request.POST).get("deck_id"), "deck")
    actions.make_card(actor=member, note=note, deck=deck)
    return _back(member, note.turn, f"note-{note.pk}")


@project_page(get=Role.EXPERT)
def dump(request: HttpRequest, member: Member, what: str) -> HttpResponseBase:
    return dump_download(member, what, **parsed(DumpQuerySerializer, request.GET))


def _back(member: Member, turn: Turn, anchor: str) -> HttpResponse:
    page = f"?after={turn.pk - 1}" if turn.number > TURNS_A_PAGE else ""
    return redirect(f"{project_url('conversation', member.project, turn.conversation_id)}{page}#{anchor}")
