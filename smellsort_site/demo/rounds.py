"""A pilot, open coding, the blind round with its verdicts, and a round that is left for the owner."""

from collections import defaultdict
from collections.abc import Callable

from annotator.adjudication.actions import give_verdict, open_adjudication
from annotator.adjudication.queue import queue
from annotator.labels.blindness import OPERATOR
from annotator.models import Round
from annotator.reader.actions import submit, take_next
from annotator.reader.answers import MarkAnswer, TurnAnswer
from annotator.rounds.actions import close_round, create_round
from ingest.models import Sample, Session
from smellsort_site.demo.cast import Cast
from smellsort_site.demo.chats import ExampleMark
from taxonomy.models import TaxonomyVersion
from taxonomy.versions.actions import ensure_current_version

BLIND_ROUND = "Blind labelling"
_DISPUTES_LEFT = 2
_PILOT_SIZE = 4


def code_openly(cast: Cast, sample: Sample) -> Round:
    round = create_round(
        project=cast.project,
        actor=cast.expert,
        name="Open coding",
        raters=cast.pair,
        version=None,
        sample=sample,
        raters_per_session=1,
        instructions="Note whatever went wrong between the user and the assistant, in your own words.",
    )
    for letter in "AB":
        _rate(cast, round, letter, gives=lambda mark: mark.stands)
    close_round(actor=cast.expert, round=round)
    return round


def pilot(cast: Cast, sample: Sample) -> None:
    """On the built-in smells, so that the next version has earlier labels to carry."""
    version = ensure_current_version(project=cast.project)
    round = create_round(
        project=cast.project,
        actor=cast.expert,
        name="Pilot on the built-in smells",
        raters=[cast.raters["C"]],
        version=version,
        sample=sample,
        size=_PILOT_SIZE,
        raters_per_session=1,
    )
    _rate(cast, round, "C", gives=lambda mark: mark.stands)
    close_round(actor=cast.expert, round=round)


def label_blindly(cast: Cast, sample: Sample, version: TaxonomyVersion) -> Round:
    round = create_round(
        project=cast.project,
        actor=cast.expert,
        name=BLIND_ROUND,
        raters=cast.pair,
        version=version,
        sample=sample,
    )
    _rate(cast, round, "A", gives=lambda mark: mark.only_by != "B")
    _rate(cast, round, "B", gives=lambda mark: mark.only_by != "A")
    close_round(actor=cast.expert, round=round)
    return round


def adjudicate(cast: Cast, round: Round) -> None:
    open_adjudication(actor=cast.expert, round=round)
    for dispute in list(queue(round, OPERATOR))[:-_DISPUTES_LEFT]:
        marks = [mark for mark in _marks(cast, dispute.item.session) if mark.turn == dispute.number]
        kind = cast.chats[dispute.item.session.conversation.key].kinds.get(dispute.number)
        give_verdict(
            actor=cast.expert,
            item=dispute.item,
            number=dispute.number,
            code_keys=[mark.code for mark in marks if mark.stands] + ([kind["A"]] if kind else []),
            reason=next(
                (mark.verdict for mark in marks if mark.verdict), "The opening prompt decides the kind of software."
            ),
        )


def leave_to_label(cast: Cast, sample: Sample, version: TaxonomyVersion) -> None:
    """Anyone may join it, so it also waits for an owner whose account is made later."""
    round = create_round(
        project=cast.project,
        actor=cast.expert,
        name="Your turn to label",
        raters=[cast.raters["A"]],
        version=version,
        sample=sample,
        raters_per_session=None,
        admits_anyone=True,
        instructions="These chats are model-written. Say what kind of software each has, and mark the smells you find.",
    )
    _rate(cast, round, "A", gives=lambda mark: mark.only_by != "B")


def _rate(cast: Cast, round: Round, letter: str, *, gives: Callable[[ExampleMark], bool]) -> None:
    def answer(mark: ExampleMark) -> MarkAnswer:
        code = "" if round.is_open_coding else mark.code
        return MarkAnswer(code, note=mark.note, earlier_turn=mark.earlier_turn, quote=mark.quote)

    while assignment := take_next(actor=cast.raters[letter], round=round):
        session, by_turn = assignment.item.session, defaultdict(list)
        for mark in filter(gives, _marks(cast, session)):
            by_turn[mark.turn].append(answer(mark))
        if any(question.is_exclusive for question in round.questions):
            first = session.turn_numbers[0]
            by_turn[first].append(MarkAnswer(cast.chats[session.conversation.key].kinds[first][letter]))
        turns = [TurnAnswer(turn, marks) for turn, marks in by_turn.items()]
        submit(actor=cast.raters[letter], assignment=assignment, answer=turns)


def _marks(cast: Cast, session: Session) -> list[ExampleMark]:
    return [mark for mark in cast.chats[session.conversation.key].marks if mark.turn in session.turn_numbers]
