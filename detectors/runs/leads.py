"""A run's findings as leads for people: a targeted sample, and suggestions in a round."""

from django.db import transaction
from django.db.models import TextChoices

from annotator.models import Round, RoundSession
from annotator.rounds.suggestions import Suggested, offer_suggestions
from detectors.models import Run
from ingest.models import Sample, SampledSession
from smellsort.errors import InputError, RefusedError
from smellsort.evidence import step_fields
from smellsort.sampling import rank
from workspace.audit.actions import record
from workspace.models import Member
from workspace.names import checked_name


class Favour(TextChoices):
    LIKELY = "likely", "The likeliest"
    UNCERTAIN = "uncertain", "The most uncertain"


@transaction.atomic
def draw_targeted_sample(
    *, actor: Member | None, run: Run, name: str, size: int, favour: str = Favour.LIKELY, code: str = "", seed: int = 1
) -> Sample:
    """The sessions with the highest scores, or those nearest the threshold, that no round has. The seed breaks ties."""
    name, project = checked_name(name, "sample"), run.project
    _require_finished(run)
    if code and code not in {each["key"] for each in run.profile["codes"]}:
        raise InputError(f"This run has no code “{code}”.")
    if project.samples.filter(name=name).exists():
        raise RefusedError(f"Another sample is named “{name}”, and a sample never changes. Choose a new name.")
    leads = run.findings.exclude(session__in=RoundSession.objects.filter(round__project=project).values("session"))
    places: dict[int, tuple[float, bytes]] = {}
    for pk, key, score in (leads.filter(code=code) if code else leads).values_list("session", "session__key", "score"):
        place = (-score if favour == Favour.LIKELY else abs(score - 0.5), rank(seed, key))
        places[pk] = min(place, places.get(pk, place))
    if not places:
        raise RefusedError("The run has no such findings or doubts in sessions that are not yet in a round.")
    drawn = sorted(places, key=places.__getitem__)[:size]
    frame = f"{Favour(favour).label} sessions for {code or 'any smell'}, by {run.detector_name}"
    sample = project.samples.create(
        name=name, seed=seed, frame_size=len(places), size=len(drawn), is_random=False, frame=frame
    )
    rows = (SampledSession(sample=sample, session_id=pk, position=position) for position, pk in enumerate(drawn, 1))
    SampledSession.objects.bulk_create(rows, batch_size=500)
    record(project=project, actor=actor, action="sample.drawn", summary=f"Drew “{name}”, not at random. {frame}")
    return sample


def suggest_to_round(*, actor: Member | None, run: Run, round: Round) -> int:
    _require_finished(run)
    conversations = round.items.values("session__conversation")
    if not run.sessions.filter(session__conversation__in=conversations).exists():
        raise RefusedError(f"This run judged none of the sessions of “{round}”.")
    found = run.findings.filter(is_doubt=False, turn__conversation__in=conversations).select_related("turn")
    suggested = [
        Suggested(each.turn, each.code, each.reason, each.quote, each.side, each.earlier_turn, **step_fields(each))
        for each in found
    ]
    if not any(each.code_key in round.code_keys for each in suggested):
        raise RefusedError(
            f"This run found none of the codes of “{round}” in its sessions, so it has nothing to suggest."
        )
    return offer_suggestions(actor=actor, round=round, detector=run.detector_name, findings=suggested)


def _require_finished(run: Run) -> None:
    if run.finished_at is None:
        raise RefusedError("This run has not finished.")
