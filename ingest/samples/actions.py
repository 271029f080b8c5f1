from collections import Counter, defaultdict
from collections.abc import Sequence

from django.db import IntegrityError, transaction
from django.db.models import RestrictedError

from ingest.explore.census import census_of
from ingest.explore.filters import Filters
from ingest.explore.metadata import checked_metadata_name
from ingest.models import Sample, SampledSession
from ingest.samples.frames import frame_in_words, frame_of
from smellsort import sampling
from smellsort.errors import InputError, RefusedError
from smellsort.plurals import counted
from smellsort.ranges import SEED
from workspace.audit.actions import record
from workspace.models import Member, Project
from workspace.names import checked_name

MULTI_TURN = Filters(min_turns=2)
_LEAST_RESERVES = 50
_FILTER_HINT = "Loosen the filters. Simulated chats are drawn only when you ask for them."


def draw_sample(
    *,
    project: Project,
    actor: Member | None,
    name: str,
    size: int | None = None,
    seed: int = 1,
    filters: Filters = MULTI_TURN,
    stratify_by: str = "",
    equal_strata: bool = False,
    leave_out: Sequence[Sample] = (),
    confidence: float = 0.95,
    margin: float = 0.05,
) -> Sample:
    """Without a size, Cochran's formula gives it. Drawing the very same sample again returns the one that exists.

    Filters that list their conversations make a sample that is not random, and by default has all their sessions.
    """
    sample = Sample(project=project, name=checked_name(name, "sample"), seed=seed, stratify_by=stratify_by)
    SEED.checked(seed)
    if size is not None and size < 1:
        raise InputError("A sample needs a size of at least 1.")
    if filters.needs_index and census_of(project, fresh=True).share_indexed < 1:
        raise RefusedError("The search index is still being built, so the frame would be incomplete. Wait for it.")
    for metadata_name in filters.metadata:
        checked_metadata_name(project, metadata_name)
    frame = frame_of(project, filters, leave_out, stratify_by)
    sample.frame = frame_in_words(project, filters, leave_out)
    if not frame:
        hint = (
            _FILTER_HINT if project.sessions.filter(is_current=True).exists() else "Import chats and split them first."
        )
        raise RefusedError(f"There is nothing to draw from (“{sample.frame}”). {hint}")
    sample.is_random = filters.within is None
    size = size if sample.is_random else size or len(frame)
    sample.frame_size, sample.size = len(frame), size or sampling.cochran_size(len(frame), confidence, margin)
    sample.formula = "" if size else sampling.cochran_formula(len(frame), confidence, margin)
    sample.filters = filters.as_json() | ({"leave_out": [earlier.pk for earlier in leave_out]} if leave_out else {})
    drawn = sampling.draw_stratified(frame, sample.size, seed, equal=equal_strata)
    _describe_strata(sample, frame, drawn)
    return _same_sample(sample, drawn) or _save(sample, drawn, actor)


def _describe_strata(sample: Sample, frame: dict[str, str], drawn: list[sampling.Drawn]) -> None:
    members = defaultdict(list)
    for key, stratum in frame.items():
        members[stratum].append(key)
    taken = {one.id for one in drawn}
    for stratum, size in sorted(Counter(one.stratum for one in drawn).items()):
        sample.strata.append({"name": stratum, "frame": len(members[stratum]), "size": size})
        # The frame may change, so the replacements for excluded sessions are fixed now.
        following = sampling.draw(members[stratum], max(_LEAST_RESERVES, 2 * size), sample.seed, taken=taken)
        sample.reserves += [[key, stratum] for key in following]


def _same_sample(sample: Sample, drawn: list[sampling.Drawn]) -> Sample | None:
    existing = sample.project.samples.filter(name=sample.name).first()
    if existing is None:
        return None
    keys = list(existing.draws.values_list("session__key", flat=True))
    if (existing.seed, existing.strata, keys) != (sample.seed, sample.strata, [one.id for one in drawn]):
        raise RefusedError(f"Another sample is named “{sample.name}”, and a sample never changes. Choose a new name.")
    return existing


def _save(sample: Sample, drawn: list[sampling.Drawn], actor: Member | None) -> Sample:
    pks: dict[str, int] = {}
    for start in range(0, len(drawn), 500):
        keys = [one.id for one in drawn[start : start + 500]]
        pks.update(
            sample.project.sessions.filter(key__in=keys, conversation__replaced_by=None).values_list("key", "pk")
        )
    try:
        with transaction.atomic():
            sample.save()
            rows = [
                SampledSession(
                    sample=sample,
                    session_id=pks[one.id],
                    position=position,
                    stratum=one.stratum,
                    inclusion_probability=one.probability if sample.is_random else None,
                )
                for position, one in enumerate(drawn, 1)
            ]
            SampledSession.objects.bulk_create(rows, batch_size=500)
            summary = (
                f"Drew “{sample.name}”: {sample.size:,} of {counted(sample.frame_size, 'session')}, seed {sample.seed}"
            )
            record(project=sample.project, actor=actor, action="sample.drawn", summary=summary)
    except (IntegrityError, KeyError):
        raise RefusedError("The project's samples or sessions changed during the draw. Try again.") from None
    return sample


@transaction.atomic
def delete_sample(*, actor: Member, sample: Sample) -> None:
    try:
        sample.delete()
    except RestrictedError:
        raise RefusedError("A round or other work rests on this sample, so it stays.") from None
    record(project=sample.project, actor=actor, action="sample.deleted", summary=f"Deleted the sample “{sample.name}”")
