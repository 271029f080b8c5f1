"""A round from its start to its close."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotator.labels.blindness import could_see_labels
from annotator.models import Assignment, Round, RoundRater, RoundSession
from annotator.models.rounds import OVERLAP
from annotator.rounds.assigning import fill_places
from annotator.rounds.dealing import is_in_overlap
from annotator.rounds.locks import hold_round
from annotator.rounds.raters import check_rater
from ingest.bulk import insert_rows
from ingest.models import Sample, Session
from ingest.withdrawn import session_is_erased
from smellsort.errors import InputError, RefusedError
from smellsort.plurals import counted
from taxonomy.models import TaxonomyVersion
from taxonomy.versions.queries import codebook_of
from workspace.audit.actions import record
from workspace.models import Member, Project
from workspace.names import free_name
from workspace.projects.actions import forget_raters


@transaction.atomic
def create_round(
    *,
    project: Project,
    actor: Member | None,
    name: str,
    raters: Iterable[Member],
    version: TaxonomyVersion | None,
    sample: Sample | None = None,
    earlier_round: Round | None = None,
    sessions: Sequence[Session] | None = None,
    size: int | None = None,
    only_new_sessions: bool = False,
    code_keys: Iterable[str] = (),
    raters_per_session: int | None = 2,
    overlap_percent: int = 100,
    instructions: str = "",
    admits_anyone: bool = False,
    was_discussed: bool = False,
    is_calibration: bool = False,
) -> Round:
    """A round on `sessions`, or else on those of the earlier round or the sample; the first `size` of them if given.

    With no version it is open coding. With no `code_keys` it asks about every code.
    """
    raters = list(dict.fromkeys(raters))
    _check_staffing(project, raters, raters_per_session, overlap_percent, admits_anyone=admits_anyone)
    round = Round(
        project=project,
        name=free_name(project.rounds, name, "round"),
        instructions=instructions,
        version=version,
        sample_id=earlier_round.sample_id if earlier_round else sample.pk if sample else None,
        earlier_round=earlier_round,
        was_discussed=was_discussed and earlier_round is not None,
        raters_per_session=raters_per_session,
        overlap_percent=overlap_percent,
        admits_anyone=admits_anyone,
        is_calibration=is_calibration,
    )
    _set_codes(round, code_keys)
    session_ids = _chosen_sessions(round, sessions, only_new=only_new_sessions)[:size]
    round.save()
    # On SQLite everyone's writes wait for this one, so the rows go in at the database's own speed.
    items = [(round.pk, pk, position, *_staffing(round, position)) for position, pk in enumerate(session_ids)]
    insert_rows(RoundSession, ("round_id", "session_id", "position", "in_overlap", "raters_wanted"), items)
    RoundRater.objects.bulk_create(
        RoundRater(round=round, rater=rater, role=rater.role, could_see_labels=could_see_labels(rater, round))
        for rater in raters
    )
    fill_places(round)
    summary = f"Started the round “{round}” with {counted(len(session_ids), 'session')}"
    record(project=project, actor=actor, action="round.created", summary=summary)
    return round


def new_item(round: Round, session_id: int, position: int, *, in_overlap: bool | None = None) -> RoundSession:
    shared, wanted = _staffing(round, position, in_overlap)
    return RoundSession(round=round, session_id=session_id, position=position, in_overlap=shared, raters_wanted=wanted)


def _staffing(round: Round, position: int, in_overlap: bool | None = None) -> tuple[bool, int]:
    """Whether the session is in the overlap, and how many raters it wants."""
    shared = is_in_overlap(position, round.overlap_percent) if in_overlap is None else in_overlap
    return shared, (round.raters_per_session or 1) if shared else 1


@transaction.atomic
def update_round(*, actor: Member | None, round: Round, name: str, instructions: str) -> None:
    if name != round.name:
        round.name = free_name(round.project.rounds, name, "round")
    round.instructions = instructions
    round.save(update_fields=["name", "instructions"])
    record(project=round.project, actor=actor, action="round.edited", summary=f"Edited the round “{round}”")


@transaction.atomic
def close_round(*, actor: Member | None, round: Round) -> None:
    """Locks everyone's work, for good. What was not submitted stays "not reviewed"."""
    round.closed_at = hold_round(round.pk).closed_at
    if round.closed_at is None:
        round.closed_at = timezone.now()
        round.save(update_fields=["closed_at"])
        record(project=round.project, actor=actor, action="round.closed", summary=f"Closed the round “{round}”")


@transaction.atomic
def delete_round(*, actor: Member | None, round: Round) -> None:
    """Only for a round that was set up wrongly: one in which anyone has saved anything stays. Its file can
    bring an imported one back, so that goes as long as nothing rests on it.
    """
    hold_round(round.pk)
    assignments = Assignment.objects.filter(item__round=round)
    raters = [seat.rater for seat in round.raters.select_related("rater")]
    if round.is_imported:
        _refuse_if_built_on(actor, round)
    elif assignments.exclude(revision=0, state=Assignment.State.OPEN).exists():
        raise RefusedError(f"“{round}” holds people's work, so it cannot be deleted. Close it instead.")
    if later := Round.objects.filter(earlier_round=round).first():
        raise RefusedError(f"“{later}” took over the sessions of “{round}”, so it cannot be deleted.")
    record(project=round.project, actor=actor, action="round.deleted", summary=f"Deleted the round “{round}”")
    assignments.delete()
    round.delete()
    forget_raters(raters if round.is_imported else ())


def _refuse_if_built_on(actor: Member | None, round: Round) -> None:
    if actor and not actor.is_owner:
        raise RefusedError("Only an owner can delete imported labels.")
    if round.items.filter(Q(verdicts__isnull=False) | Q(comments__isnull=False)).exists():
        raise RefusedError(f"Experts have given verdicts or comments in “{round}”, so it cannot be deleted.")
    # Releases lie in a later app, and point at their rounds.
    if round.project.releases.filter(rounds=round).exists():
        raise RefusedError(f"A release rests on “{round}”, so it cannot be deleted.")


def _check_staffing(
    project: Project, raters: list[Member], per_session: int | None, overlap: int, *, admits_anyone: bool
) -> None:
    for rater in raters:
        check_rater(project, rater)
    OVERLAP.checked(overlap)
    if per_session is not None and per_session < 1:
        raise InputError("A session needs at least one rater.")
    if not admits_anyone and not raters:
        raise InputError("Choose at least one rater, or let any member join.")
    if not admits_anyone and (per_session or 0) > len(raters):
        raise InputError(f"Each session is to have {per_session} raters, but the round has only {len(raters)}.")


def _set_codes(round: Round, keys: Iterable[str]) -> None:
    asked, version = set(keys), round.version
    if version is None:
        if asked:
            raise InputError("Open coding has no codes. Choose a taxonomy, or no codes.")
        return
    if version.published_at is None:
        raise RefusedError(f"{version} is not published. Publish it, so that it cannot change during the round.")
    book = codebook_of(version)
    known = [code.key for code in book.labels]
    if unknown := asked.difference(known):
        raise InputError(f"{version} has no code {', '.join(sorted(unknown))}.")
    round.ask_about(book, asked or known)


def _chosen_sessions(round: Round, sessions: Sequence[Session] | None, *, only_new: bool) -> list[int]:
    if sessions is not None:
        ids = list(dict.fromkeys(session.pk for session in sessions))
    elif round.earlier_round:
        kept = round.earlier_round.items.filter(excluded_reason="").exclude(session_is_erased(round.project_id))
        ids = list(kept.order_by("position").values_list("session", flat=True))
    elif round.sample:
        draws = round.sample.draws.exclude(session_is_erased(round.project_id))
        ids = list(draws.values_list("session", flat=True))
    else:
        raise InputError("Choose a sample, or a round whose sessions to take over.")
    if only_new:
        used = set(RoundSession.objects.filter(round__project=round.project).values_list("session", flat=True))
        ids = [session_id for session_id in ids if session_id not in used]
    if not ids:
        raise RefusedError("That leaves no sessions for the round. Draw a new sample, or allow sessions already used.")
    return ids
