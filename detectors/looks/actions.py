"""“Look for something”: a run of the judge whose one code is an expert's sentence."""

from collections.abc import Collection, Sequence

from django.db import transaction

from detectors.loading import SOUGHT, codebook_for, described
from detectors.models import Run, StoredFinding
from detectors.runs.actions import start_run
from detectors.runs.queries import findings
from ingest.explore.filters import Filters
from ingest.models import Sample
from ingest.samples.actions import draw_sample
from ingest.samples.frames import frame_of
from smellsort.codebook import Example
from smellsort.detection import DetectorProfile
from smellsort.errors import InputError, RefusedError
from smellsort.evidence import step_fields
from taxonomy.decks.actions import NewCard, add_cards, create_deck
from taxonomy.models import Deck, TaxonomyVersion
from taxonomy.versions import edits
from taxonomy.versions.actions import Start, start_draft
from taxonomy.versions.queries import current_version
from workspace.audit.actions import record
from workspace.endpoints.plans import Cap
from workspace.models import Member
from workspace.names import unused_name

DEFAULT_SIZE = 50
MAX_SIZE = 2000
MAX_DESCRIPTION_LENGTH = 1000
_MAX_EXAMPLES = 3


@transaction.atomic
def ask_to_look(*, actor: Member, description: str, sample: Sample | None = None, size: int = DEFAULT_SIZE) -> Run:
    """It waits for an owner. With no sample, one of at most `size` sessions is drawn."""
    project, description = actor.project, " ".join(description.split())
    if not description:
        raise InputError("Describe what to look for.")
    if sample is None:
        size = min(size, len(frame_of(project, Filters(), (), ""))) or size
    waiting = project.detector_runs.filter(job=None, looking_for=description, asked_by=actor)
    if same := waiting.filter(**{"sample": sample} if sample else {"sample__size": size}).first():
        return same
    if sample is None:
        name, seed = unused_name(project.samples, "Look"), project.samples.count() + 1
        sample = draw_sample(project=project, actor=actor, name=name, size=size, seed=seed, filters=Filters())
    if sample.size > MAX_SIZE:
        raise InputError(f"A look reads {MAX_SIZE:,} sessions at most. For more, publish a code and run the judge.")
    record(project=project, actor=actor, action="detector.look_asked", summary=f"Asked for a look at “{sample.name}”")
    run = Run(project=project, detector="llm", sample=sample, looking_for=description, asked_by=actor)
    run.profile = described(DetectorProfile("llm", "", (SOUGHT,), sees_later_turns=True), codebook_for(run))
    run.save()
    return run


@transaction.atomic
def approve_look(*, actor: Member, run: Run, cap: Cap) -> Run:
    """`run.model` names the judge."""
    if not Run.objects.select_for_update().filter(pk=run.pk, job=None).exists():
        raise RefusedError("This look has already been started, or was deleted.")
    return start_run(actor=actor, run=run, cap=cap)


@transaction.atomic
def make_cards(
    *, actor: Member, run: Run, chosen: Collection[int] | None, deck: Deck | None = None
) -> tuple[Deck, int]:
    """The deck, which is new if none is given, and how many cards it gained."""
    cards = [
        NewCard(
            note=f"{each.reason} (model-written)".strip(),
            quote=each.quote,
            turn=each.turn,
            earlier_turn=each.turn.conversation.turns.filter(number=each.earlier_turn or 0).first(),
            session=each.session,
            **step_fields(each),
        )
        for each in _chosen(run, chosen)
    ]
    name = f"Look {run.pk}: {run.looking_for}"[:100].strip()
    deck = (
        deck or run.project.decks.filter(name=name).first() or create_deck(project=run.project, actor=actor, name=name)
    )
    return deck, len(add_cards(actor=actor, deck=deck, cards=cards))


@transaction.atomic
def draft_code(*, actor: Member, run: Run, chosen: Collection[int] | None, name: str) -> tuple[TaxonomyVersion, str]:
    """Adds a code to the taxonomy's draft, with the likeliest findings as its examples. Gives the draft and the key."""
    project, examples = run.project, _chosen(run, chosen)[:_MAX_EXAMPLES]
    if current_version(project):
        draft = edits.open_draft(actor)
    else:
        draft = project.taxonomy_versions.order_by("pk").last() or start_draft(actor=actor, start=Start.EMPTY)
    if draft.codes.filter(name__iexact=name.strip()).exists():
        raise RefusedError(f"The taxonomy’s draft has a code named “{name}” already.")
    key = edits.add_code(actor=actor, version=draft, name=name, definition=run.looking_for)
    for each in examples:
        example = Example(each.quote, conversation_id=each.turn.conversation.key, turn=each.turn.number)
        edits.add_example(actor=actor, version=draft, key=key, example=example)
    return draft, key


def _chosen(run: Run, pks: Collection[int] | None) -> Sequence[StoredFinding]:
    rows = [
        each
        for each in findings(run).select_related("session").order_by("-score", "pk")
        if pks is None or each.pk in pks
    ]
    if not rows and pks is None:
        raise RefusedError("The judge has found nothing to make this from.")
    if not rows:
        raise InputError("Tick at least one finding.")
    return rows
