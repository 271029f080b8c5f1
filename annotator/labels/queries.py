"""Fetches ratings, marks and verdicts for a viewer who may see them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from django.db.models import Q, QuerySet

from annotator.labels.blindness import Viewer, readable_rounds, require_sight
from annotator.labels.states import Answer, TurnState
from annotator.models import Assignment, Mark, Rating, Round, RoundSession, TurnComment, Verdict
from smellsort.codebook.questions import Question, session_codes
from workspace.models import Member, Project

_SESSIONS_AT_ONCE = 200


def turn_states(
    round: Round,
    viewer: Viewer,
    *,
    majority: bool = False,
    items: QuerySet[RoundSession] | None = None,
) -> Iterator[TurnState]:
    """Every turn with an answer that counts, in the round's order, streamed. Excluded sessions are left out.

    With `majority`, more than half of the votes settle a code that has no verdict. `items` narrows the sessions.
    """
    require_sight(viewer, round)
    return _states(round, majority, items)


def _states(round: Round, majority: bool, items: QuerySet[RoundSession] | None) -> Iterator[TurnState]:
    kind = Member.Kind.MODEL if is_model_only(round) else Member.Kind.PERSON
    members = Member.objects.filter(project_id=round.project_id).in_bulk()
    chosen = (round.items.all() if items is None else items).filter(round=round, excluded_reason="")
    asked = asked_on_turn(round)
    ids = list(chosen.order_by("position", "pk").values_list("pk", flat=True))
    for start in range(0, len(ids), _SESSIONS_AT_ONCE):
        batch = ids[start : start + _SESSIONS_AT_ONCE]
        found = round.items.select_related("session__conversation").defer("session__conversation__system")
        sessions = found.in_bulk(batch)
        standing = Verdict.objects.filter(item__in=batch, withdrawn_at=None).select_related("expert")
        verdicts = {(verdict.item_id, verdict.turn_id): verdict for verdict in standing}
        sent_back = set(TurnComment.objects.filter(item__in=batch, awaits_verdict=True).values_list("item", "turn"))
        for (item, turn, number), answers in _answers(batch, members):
            if counted := [answer for answer in answers if answer.rater.kind == kind]:
                aside = [answer for answer in answers if answer.rater.kind != kind]
                verdict = verdicts.get((item, turn))
                keys, questions = asked(answers)
                yield TurnState(
                    sessions[item],
                    turn,
                    number,
                    keys,
                    counted,
                    aside,
                    verdict,
                    majority,
                    questions,
                    (item, turn) in sent_back,
                )


def asked_on_turn(round: Round) -> Callable[[Sequence[Answer]], tuple[Sequence[str], Sequence[Question]]]:
    """Gives the codes and questions of a turn with those answers. Only one turn of a session holds the session's."""
    questions, of_session = round.questions, session_codes(round.questions)
    of_turn = [key for key in round.code_keys if key not in of_session], [q for q in questions if q.unit == "turn"]
    return lambda answers: (
        (round.code_keys, questions) if any(each.covered & of_session for each in answers) else of_turn
    )


def submitted(round: Round) -> QuerySet[Assignment]:
    return Assignment.objects.filter(item__round=round, item__excluded_reason="", state=Assignment.State.SUBMITTED)


def is_model_only(round: Round) -> bool:
    """Whether models, and no people, rate in the round."""
    kinds = {*round.raters.values_list("rater__kind", flat=True)}
    if Member.Kind.PERSON in kinds:
        return False
    return kinds | {*submitted(round).values_list("rater__kind", flat=True).distinct()} == {Member.Kind.MODEL}


def _answers(items: list[int], members: dict[int, Member]) -> Iterator[tuple[tuple[int, int, int], list[Answer]]]:
    """By item, turn id and turn number."""
    ratings = Rating.objects.filter(assignment__item__in=items, assignment__state=Assignment.State.SUBMITTED)
    found = Mark.objects.filter(rating__in=ratings).select_related("earlier_turn").order_by("pk")
    marks: dict[int, list[Mark]] = defaultdict(list)
    for mark in found.defer("earlier_turn__prompt", "earlier_turn__reply", "earlier_turn__steps"):
        marks[mark.rating_id].append(mark)
    rows = ratings.order_by("assignment__item__position", "assignment__item", "turn__number").values_list(
        "assignment__item",
        "turn",
        "turn__number",
        "pk",
        "assignment__rater",
        "covered_keys",
        "note",
        "in_doubt",
        "assignment__seen_discussed",
    )
    for turn, group in groupby(rows, key=lambda row: row[:3]):
        answers = []
        for *_, pk, rater, covered, note, in_doubt, seen in group:
            labels = frozenset(mark.code_key for mark in marks[pk] if mark.code_key)
            answers.append(Answer(members[rater], labels, labels.union(covered), marks[pk], note, in_doubt, seen))
        yield turn, sorted(answers, key=lambda answer: answer.rater.name)


def visible_marks(project: Project, viewer: Viewer) -> QuerySet[Mark]:
    """The viewer's own marks and those of their readable rounds. Sessions that a round excluded are left out."""
    allowed = Q(rating__assignment__item__round__in=readable_rounds(project, viewer))
    if viewer and viewer.project_id == project.pk:
        allowed |= Q(rating__assignment__rater=viewer)
    return Mark.objects.filter(allowed, rating__assignment__item__excluded_reason="")


def turn_state(item: RoundSession, number: int, viewer: Viewer) -> TurnState | None:
    states = turn_states(item.round, viewer, items=RoundSession.objects.filter(pk=item.pk))
    return next((state for state in states if state.number == number), None)


def visible_verdicts(project: Project, viewer: Viewer) -> QuerySet[Verdict]:
    """The standing verdicts of the viewer's readable rounds."""
    return Verdict.objects.filter(item__round__in=readable_rounds(project, viewer), withdrawn_at=None)


def code_names(round: Round) -> dict[str, str]:
    codes = round.version.codes.filter(key__in=round.code_keys) if round.version else ()
    prefixes = {key: f"{question.name}: " for question in round.questions for key in question.codes}
    return {code.key: prefixes.get(code.key, "") + code.name for code in codes}
