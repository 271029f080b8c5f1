"""Raters joining a round, finishing it and leaving it."""

from django.db import transaction
from django.utils import timezone

from annotator.labels.blindness import blind_rounds, could_see_labels
from annotator.models import Assignment, Round, RoundRater
from annotator.rounds.assigning import deal_again, fill_places, hand_back, resume
from annotator.rounds.locks import hold_open_round, hold_round
from annotator.rounds.queries import unsent_revisions
from smellsort.errors import InputError, RefusedError
from workspace.audit.actions import record
from workspace.models import Member, Project


def check_rater(project: Project, rater: Member) -> None:
    if rater.project_id != project.pk or not rater.is_active:
        raise InputError(f"{rater} is not a member of this project.")


def check_learner(rater: Member, gold_round: Round) -> None:
    if blind_rounds(rater).filter(pk=gold_round.pk).exists():
        raise RefusedError(f"{rater} still rates in “{gold_round}”, and must not see its gold answers yet.")


@transaction.atomic
def add_rater(*, actor: Member | None, round: Round, rater: Member) -> None:
    """They get their share of whatever nobody has opened. An annotator who had finished can work again."""
    round = hold_open_round(round.pk)
    check_rater(round.project, rater)
    seat, is_new = RoundRater.objects.get_or_create(round=round, rater=rater, defaults={"role": rater.role})
    if not is_new and seat.finished_at is None:
        return
    if not is_new and rater.is_expert:
        raise RefusedError(f"{rater} has finished “{round}” and may have seen its labels, so cannot rate in it again.")
    if round.is_calibration and round.earlier_round:
        check_learner(rater, round.earlier_round)
    seat.finished_at, seat.could_see_labels = None, seat.could_see_labels or could_see_labels(rater, round)
    seat.save(update_fields=["finished_at", "could_see_labels"])
    resume(Assignment.objects.filter(item__round=round, rater=rater))
    deal_again(round)
    record(project=round.project, actor=actor, action="round.joined", summary=f"Added {rater} to the round “{round}”")


def join_round(*, actor: Member, round: Round) -> None:
    if not round.admits_anyone:
        raise RefusedError(f"“{round}” is for the raters who were chosen for it. An expert can add you.")
    add_rater(actor=actor, round=round, rater=actor)


@transaction.atomic
def finish_round(*, actor: Member, round: Round) -> None:
    """Locks the actor's own work and ends their blindness. What they had left goes to the others."""
    round = hold_round(round.pk)
    if unsent_revisions(actor, round).exists():
        raise RefusedError("You changed a submitted session and did not submit it again. Do that first, or undo it.")
    if _retire(round, actor):
        record(project=round.project, actor=actor, action="round.finished", summary=f"Finished the round “{round}”")


@transaction.atomic
def remove_rater(*, actor: Member | None, round: Round, rater: Member) -> None:
    """What they submitted stays and counts. The rest goes to the others."""
    if _retire(hold_round(round.pk), rater):
        summary = f"Took {rater} off the round “{round}”"
        record(project=round.project, actor=actor, action="round.left", summary=summary)


@transaction.atomic
def even_out(*, actor: Member | None, round: Round) -> None:
    """Moves unopened sessions from those who are behind to those who are ahead."""
    deal_again(hold_open_round(round.pk), by_work_left=True)
    record(project=round.project, actor=actor, action="round.evened", summary=f"Evened out the work in “{round}”")


def _retire(round: Round, rater: Member) -> bool:
    if not round.raters.filter(rater=rater, finished_at=None).update(finished_at=timezone.now()):
        return False
    if round.closed_at is None:
        hand_back(Assignment.objects.filter(item__round=round, rater=rater))
        fill_places(round)
    return True
