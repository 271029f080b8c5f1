"""Taking a session out of a round, with its reason, and drawing another in its place."""

from django.db import transaction
from django.db.models import Max

from annotator.models import Assignment, Round, RoundSession
from annotator.rounds.actions import new_item
from annotator.rounds.assigning import fill_places, hand_back, resume
from annotator.rounds.locks import hold_open_round
from ingest.models import Sample, Session
from ingest.samples.queries import next_draw
from ingest.withdrawn import session_is_erased
from smellsort.encoding import storable
from smellsort.errors import InputError, RefusedError
from workspace.audit.actions import record
from workspace.models import Member


@transaction.atomic
def exclude_session(*, actor: Member | None, item: RoundSession, reason: str) -> RoundSession | None:
    """Returns its replacement, if the round has a sample with a draw left. Its labels are kept, and count nowhere."""
    round = hold_open_round(item.round_id)
    reason = storable(reason).strip()
    if not reason:
        raise InputError("Say why the session is excluded: the funnel reports it.")
    if not round.items.filter(pk=item.pk, excluded_reason="").update(excluded_reason=reason):
        raise RefusedError("That session is excluded already.")
    hand_back(item.assignments.all())
    summary = f"Excluded session {item.position + 1} from the round “{round}”"
    record(project=round.project, actor=actor, action="round.excluded", summary=summary)
    session = _next_session(round.sample, item) if round.sample and not round.is_calibration else None
    if session is None:
        return None
    position = round.items.aggregate(last=Max("position"))["last"] + 1
    replacement = new_item(round, session.pk, position, in_overlap=item.in_overlap)
    replacement.replaces = item
    replacement.save()
    fill_places(round, item=replacement)
    return replacement


@transaction.atomic
def restore_session(*, actor: Member | None, item: RoundSession) -> None:
    """Undoes an exclusion, as long as nobody has opened the replacement."""
    round = hold_open_round(item.round_id)
    if round.items.filter(session_is_erased(round.project_id), pk=item.pk).exists():
        raise RefusedError("That session's source was withdrawn, so it has no text to rate.")
    if replacement := round.items.filter(replaces=item).first():
        if replacement.excluded_reason or replacement.assignments.exclude(taken_at=None).exists():
            raise RefusedError("The session that replaced it has been worked on, so this one must stay excluded.")
        replacement.assignments.all().delete()
        replacement.delete()
    if round.items.filter(pk=item.pk).exclude(excluded_reason="").update(excluded_reason=""):
        active = round.raters.filter(finished_at=None).values("rater")
        resume(Assignment.objects.filter(item=item, rater__in=active))
        fill_places(round, item=item)
        summary = f"Put session {item.position + 1} back into the round “{round}”"
        record(project=round.project, actor=actor, action="round.restored", summary=summary)


def _next_session(sample: Sample, item: RoundSession) -> Session | None:
    """Rounds on one sample replace a session by the same draw, and never use a draw for two different sessions."""
    round: Round = item.round
    drawn = RoundSession.objects.filter(round__sample=sample, replaces__isnull=False)
    stands_for = dict(drawn.values_list("session", "replaces__session"))
    taken = {session for session, replaced in stands_for.items() if replaced != item.session_id}
    original = item.session_id
    for _ in stands_for:
        original = stands_for.get(original, original)
    stratum = sample.draws.filter(session=original).values_list("stratum", flat=True).first() or ""
    return next_draw(sample, stratum=stratum, taken=taken.union(round.items.values_list("session", flat=True)))
