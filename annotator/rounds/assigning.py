"""Keeps a round's assignments in step with its sessions and raters. Callers hold the round's row lock.

Every place is assigned ahead of time, so taking the next session is a look-up that no other rater competes for.
"""

from collections import defaultdict

from django.db.models import Count, QuerySet

from annotator.models import Assignment, Round, RoundSession
from annotator.rounds.dealing import Vacancy, deal
from ingest.bulk import insert_rows
from ingest.withdrawn import session_is_erased

BATCH = 500


def fill_places(round: Round, *, item: RoundSession | None = None, by_work_left: bool = False) -> None:
    """Gives the free places of one session, or of all, to the raters with the least work in all, or the least left."""
    items = round.items.filter(excluded_reason="", locked_at=None).exclude(session_is_erased(round.project_id))
    if item:
        items = items.filter(pk=item.pk)
    vacancies = _vacancies(round, items)
    raters = round.raters.filter(finished_at=None, rater__is_active=True)
    counted = [Assignment.State.OPEN] if by_work_left else Assignment.HOLDING
    loads = Assignment.objects.filter(item__round=round, state__in=counted).values_list("rater").annotate(Count("pk"))
    dealt = deal(vacancies, dict(raters.values_list("rater", "rater__languages")), dict(loads))
    insert_rows(Assignment, ("item_id", "rater_id"), dealt)
    _record_wanted(vacancies)


def deal_again(round: Round, *, by_work_left: bool = False) -> None:
    """Shares out anew whatever no rater has opened."""
    _untaken(Assignment.objects.filter(item__round=round, item__locked_at=None)).delete()
    fill_places(round, by_work_left=by_work_left)


def hand_back(assignments: QuerySet[Assignment]) -> None:
    """Frees the places of those that are not submitted. One that was opened keeps its row, and so its draft."""
    _untaken(assignments).delete()
    assignments.filter(state=Assignment.State.OPEN).update(state=Assignment.State.RELEASED)


def resume(assignments: QuerySet[Assignment]) -> None:
    """Gives raters what they had handed back, draft and all, where its place can still be had."""
    released = assignments.filter(state=Assignment.State.RELEASED, item__excluded_reason="", item__locked_at=None)
    for assignment in released.select_related("item__round"):
        if reclaim_place(assignment):
            Assignment.objects.filter(pk=assignment.pk).update(state=Assignment.State.OPEN)


def reclaim_place(assignment: Assignment) -> bool:
    """Makes room again for a rater who gave up their place, unless the one who stood in has opened the session."""
    item = assignment.item
    holders = item.assignments.filter(state__in=Assignment.HOLDING).count()
    if item.in_overlap and item.round.raters_per_session is None:
        RoundSession.objects.filter(pk=item.pk).update(raters_wanted=holders + 1)
        return True
    if holders < item.raters_wanted:
        return True
    stand_in = _untaken(item.assignments.all()).order_by("pk").last()
    return bool(stand_in and stand_in.delete())


def _untaken(assignments: QuerySet[Assignment]) -> QuerySet[Assignment]:
    return assignments.filter(state=Assignment.State.OPEN, taken_at=None)


def _vacancies(round: Round, items: QuerySet[RoundSession]) -> list[Vacancy]:
    rows = items.order_by("position").values_list("pk", "session__conversation__language", "in_overlap")
    found = {pk: Vacancy(pk, language, round.raters_per_session if shared else 1) for pk, language, shared in rows}
    for item_id, rater_id, state in Assignment.objects.filter(item__in=items).values_list("item", "rater", "state"):
        if state in Assignment.HOLDING:
            found[item_id].holders.append(rater_id)
        else:
            found[item_id].barred.add(rater_id)
    return list(found.values())


def _record_wanted(vacancies: list[Vacancy]) -> None:
    """Where everyone rates, the number wanted follows the number who can."""
    by_count = defaultdict(list)
    for vacancy in vacancies:
        if vacancy.wanted is None:
            by_count[max(len(vacancy.holders), 1)].append(vacancy.item_id)
    for count, ids in by_count.items():
        for start in range(0, len(ids), BATCH):
            RoundSession.objects.filter(pk__in=ids[start : start + BATCH]).update(raters_wanted=count)
