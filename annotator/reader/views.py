from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotator.models import Assignment, Round
from annotator.reader.content import turns_html
from annotator.rounds.progress import own_progress
from annotator.rounds.queries import own_assignments, queue, rounds_for
from smellsort.codebook import Code, Codebook
from taxonomy.versions.queries import codebook_of
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.navigation import project_url

LONG_SESSION = 10
OPENING_TURNS = 2


@project_page(get=Role.ANNOTATOR)
def reader(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    round = get_object_or_404(rounds_for(member), pk=pk)
    seat = round.raters.filter(rater=member).first()
    if seat is None:
        return redirect(project_url("round", member.project, round.pk))
    book = codebook_of(round.version) if round.version else Codebook("", ())
    codes = [code for code in book.labels if code.key in round.code_keys]
    asked = {key: question for question in round.questions for key in question.codes}
    context = {
        "round": round,
        "may_finish": not (seat.finished_at or round.closed_at),
        "guidance": book.guidance,
        "codes": [{"code": code, "category": _category(book, code), "question": asked.get(code.key)} for code in codes],
        "setup": _setup(member, round, codes),
        "opening": _opening(member, round, request.GET.get("session", "")),
    }
    return render(request, "annotator/reader/reader.html", context)


def _opening(member: Member, round: Round, asked: str) -> str:
    """The start of a long session, to read while the rest of it loads."""
    own = own_assignments(member).filter(item__round=round, pk=asked) if asked.isdecimal() and len(asked) < 19 else None
    assignment = (queue(member, round) if own is None else own).select_related("item__session__conversation").first()
    if assignment is None or (session := assignment.item.session).turn_count <= LONG_SESSION:
        return ""
    turns = [turn.as_chat() for turn in session.turns()[:OPENING_TURNS]]
    return turns_html(turns, system=session.conversation.system, uncoloured=[turn.number for turn in turns])


def _category(book: Codebook, code: Code) -> str:
    return " › ".join(ancestor.name for ancestor in book.path(code.key)[:-1])


def _setup(member: Member, round: Round, codes: list[Code]) -> dict[str, Any]:
    project = member.project
    opened = own_assignments(member).filter(item__round=round, taken_at__isnull=False)
    done, total = own_progress(member, round)
    return {
        "outbox": f"reader:{project.slug}:{member.pk}:{round.pk}",
        "nextUrl": project_url("api:round-next", project, round.pk),
        "assignmentsUrl": project_url("api:assignment", project, 0).removesuffix("0/"),
        "isOpenCoding": round.is_open_coding,
        "isCalibration": round.is_calibration,
        "showsSuggestions": round.shows_suggestions,
        "codes": [{"key": code.key, "name": code.name, "needsEarlierTurn": code.needs_earlier_turn} for code in codes],
        "questions": round.question_specs,
        "opened": list(
            opened.exclude(state=Assignment.State.RELEASED).order_by("taken_at").values_list("pk", flat=True)
        ),
        "done": done,
        "total": total,
    }
