from collections.abc import Collection

from django.db import transaction
from django.utils import timezone

from annotator.adjudication.queue import open_items, queue, ready_items
from annotator.evidence import check_first_turn
from annotator.labels.queries import turn_state
from annotator.labels.states import TurnState
from annotator.models import Round, RoundSession, TurnComment, Verdict
from annotator.rounds.locks import hold_round
from ingest.models import Turn
from smellsort.codebook.lineage import State
from smellsort.codebook.questions import check_answers
from smellsort.errors import InputError, RefusedError, StaleError
from smellsort.plurals import counted
from taxonomy.models import TaxonomyVersion
from taxonomy.versions.edits import add_example_from_turn, remove_examples_of_turn
from workspace.audit.actions import record
from workspace.models import Member


@transaction.atomic
def open_adjudication(*, actor: Member, round: Round) -> int:
    """Locks the raters' work on every session that is rated in full, and says how many that were."""
    if round.is_open_coding or round.is_calibration:
        raise RefusedError("Open coding and calibration rounds are not adjudicated.")
    round = hold_round(round.pk)
    opened = round.items.filter(pk__in=ready_items(round).values("pk")).update(locked_at=timezone.now())
    if opened:
        _log(actor, round, "opened", f"Opened adjudication of {counted(opened, 'session')}")
    return opened


@transaction.atomic
def give_verdict(
    *,
    actor: Member,
    item: RoundSession,
    number: int,
    code_keys: Collection[str],
    reason: str = "",
    replaces: int | None = None,
) -> Verdict:
    """Decides every code of the round on turn `number`. `replaces` is the id of the verdict that the expert saw."""
    state, reason = _held(actor, item, number), reason.strip()
    if unknown := sorted(set(code_keys) - set(state.code_keys)):
        raise InputError(f"This round does not ask about {', '.join(unknown)}.")
    # A question that no rater answered on this turn may stay open.
    skipped = [q for q in state.questions if not q.answers(code_keys) and not any(state.votes(k)[1] for k in q.codes)]
    check_answers([q for q in state.questions if q not in skipped], code_keys, f"turn {number}", complete=True)
    covered = [key for key in state.code_keys if all(key not in question.codes for question in skipped)]
    present, standing = [key for key in state.code_keys if key in code_keys], state.verdict
    item.comments.filter(turn=state.turn_id).update(awaits_verdict=False)
    if standing and (standing.expert, standing.code_keys, standing.reason, standing.by_majority) == (
        actor,
        present,
        reason,
        False,
    ):
        return standing
    _refuse_stale(state, replaces)
    # An imported session holds only the labelled turns, and its raters may have given such a code all the same.
    if number == (1 if item.round.is_imported else min(item.session.turn_numbers)):
        check_first_turn(
            item.round, Turn.objects.get(pk=state.turn_id), [key for key in present if not state.votes(key)[0]]
        )
    against = (State.ABSENT if key in present else State.PRESENT for key in state.code_keys)
    if not reason and any(state.rated[key] is other for key, other in zip(state.code_keys, against, strict=True)):
        raise InputError("This verdict goes against every rater on a code. Give the reason.")
    _withdraw(actor, state, present)
    return Verdict.objects.create(
        item=item, turn_id=state.turn_id, expert=actor, code_keys=present, covered_keys=covered, reason=reason
    )


@transaction.atomic
def withdraw_verdict(*, actor: Member, item: RoundSession, number: int, verdict_id: int) -> None:
    state = _held(actor, item, number)
    if state.verdict:
        _refuse_stale(state, verdict_id)
        _withdraw(actor, state, None)
        _log(actor, item.round, "withdrawn", "Withdrew a verdict")


@transaction.atomic
def settle_by_majority(*, actor: Member, round: Round) -> int:
    """Records the vote on each waiting turn where every code has a majority. Ties stay in the queue."""
    hold_round(round.pk)
    verdicts = Verdict.objects.bulk_create(
        Verdict(
            item=state.item,
            turn_id=state.turn_id,
            expert=actor,
            by_majority=True,
            code_keys=state.labels,
            covered_keys=[key for key, outcome in state.states.items() if outcome is not State.NOT_ASSESSED],
        )
        for state in map(TurnState.voted, queue(round, actor))
        if state.is_settled and not state.verdict
    )
    if verdicts:
        _log(actor, round, "majority", f"Settled {counted(len(verdicts), 'turn')} by majority vote")
    return len(verdicts)


@transaction.atomic
def undo_majority(*, actor: Member, round: Round) -> int:
    votes = Verdict.objects.filter(item__round=round, by_majority=True, withdrawn_at=None)
    if undone := votes.update(withdrawn_at=timezone.now()):
        _log(actor, round, "majority_undone", f"Undid the majority vote on {counted(undone, 'turn')}")
    return undone


@transaction.atomic
def add_comment(*, actor: Member, item: RoundSession, number: int, text: str) -> TurnComment:
    if not text.strip():
        raise InputError("The comment is empty.")
    return TurnComment.objects.create(
        item=item, turn_id=_held(actor, item, number).turn_id, author=actor, text=text.strip()
    )


@transaction.atomic
def send_back(*, actor: Member, item: RoundSession, number: int, reason: str) -> None:
    """Asks the experts to decide a settled turn again. Its labels stand until they do."""
    round = hold_round(item.round_id)
    round.items.filter(pk__in=ready_items(round).filter(pk=item.pk).values("pk")).update(locked_at=timezone.now())
    fields = {"turn_id": _held(actor, item, number).turn_id, "text": reason.strip(), "awaits_verdict": True}
    if not item.comments.filter(**fields).exists():
        item.comments.create(author=actor, **fields)
        _log(actor, round, "sent_back", "Sent a turn back to adjudication")


@transaction.atomic
def make_example(*, actor: Member, item: RoundSession, number: int, key: str, text: str = "") -> TaxonomyVersion:
    """Adds the verdict to the taxonomy's next draft: as an example if it upheld the code, else as a counter-example.

    Without `text`, the example is a rater's quote.
    """
    state = _held(actor, item, number)
    if state.verdict is None or key not in state.verdict.covered_keys:
        raise RefusedError("Only a verdict on that code can become its example. Decide the turn first.")
    quotes = (mark.quote for answer in state.answers for mark in answer.marks if mark.code_key == key and mark.quote)
    if not (text := text.rstrip() or next(quotes, "")):
        raise InputError("No rater quoted this turn for that code, so write the example's text.")
    return add_example_from_turn(
        actor=actor,
        key=key,
        turn=state.verdict.turn,
        text=text,
        why=state.verdict.reason,
        counter=key not in state.verdict.code_keys,
    )


def _held(actor: Member, item: RoundSession, number: int) -> TurnState:
    """The turn as it is now, with other experts kept waiting until the transaction ends."""
    if not open_items(hold_round(item.round_id)).filter(pk=item.pk).exists():
        raise RefusedError("This session is not open for adjudication. Open it on the round's adjudication page.")
    if state := turn_state(item, number, actor):
        return state
    raise InputError(f"Nobody rated turn {number} of this session.")


def _refuse_stale(state: TurnState, seen: int | None) -> None:
    if state.verdict and state.verdict.pk != seen:
        raise StaleError(
            f"{state.verdict.expert} decided this turn in the meantime. Read that verdict, then try again."
        )


def _withdraw(actor: Member, state: TurnState, present: Collection[str] | None) -> None:
    """The examples that were made of the verdict go with it, unless the new one, which has `present`, agrees."""
    if old := state.verdict:
        for key in old.covered_keys:
            if present is None or (key in present) != (key in old.code_keys):
                remove_examples_of_turn(actor=actor, key=key, turn=old.turn, counter=key not in old.code_keys)
    Verdict.objects.filter(item=state.item, turn=state.turn_id, withdrawn_at=None).update(withdrawn_at=timezone.now())


def _log(actor: Member, round: Round, action: str, summary: str) -> None:
    record(project=round.project, actor=actor, action=f"adjudication.{action}", summary=f"{summary} in “{round.name}”")
