"""The life of a version: it is drafted, then published or discarded."""

from collections.abc import Collection, Mapping
from typing import IO

from django.db import transaction
from django.db.models import TextChoices
from django.utils import timezone

from ingest.models import Source
from ingest.sources.queries import conversations_touched
from smellsort.codebook import Codebook, builtin_codebook, read_codebook
from smellsort.codebook.editing import refuse_namesakes, refuse_unanswerable
from smellsort.codebook.files import MAX_FILE_BYTES
from smellsort.codebook.lineage import Origins
from smellsort.errors import InputError, RefusedError, StaleError
from taxonomy.models import CodeExample, Deck, TaxonomyVersion
from taxonomy.versions.losses import Loss, code_use, losses
from taxonomy.versions.queries import codebook_of, current_version, draft_stamp
from taxonomy.versions.storage import CardIds, card_ids, store_codes
from workspace.audit.actions import record
from workspace.models import Member, Project
from workspace.names import checked_name

ERASED = "[erased: its source was withdrawn]"


class Start(TextChoices):
    CURRENT = "current", "The current version"
    BUILTIN = "builtin", "The built-in interaction smells"
    EMPTY = "empty", "Nothing"


@transaction.atomic
def create_draft(
    *,
    project: Project,
    actor: Member | None,
    book: Codebook,
    cards: CardIds | None = None,
    deck: Deck | None = None,
    based_on: TaxonomyVersion | None = None,
    origins: Mapping[str, Origins] | None = None,
    sorted_again: Collection[int] = (),
) -> TaxonomyVersion:
    """A code with the key of one in the current version continues that code, and has its cards.

    The cards that were `sorted_again` are behind only those codes that `cards` gives.
    """
    name, origins = checked_name(book.name, "taxonomy"), origins or {}
    earlier = based_on or current_version(project)
    inherited = card_ids(earlier) if earlier else {}
    if earlier and any(code.key in inherited for code in book.codes):
        deck = deck or earlier.deck
    draft = project.taxonomy_versions.create(
        name=name, guidance=book.guidance, deck=deck, based_on=based_on, created_at=timezone.now(), created_by=actor
    )
    behind = {}
    for code in book.codes:
        wholes = [code.key, *(key for key, share in origins.get(code.key, {}).items() if share == "whole")]
        kept = {card for key in wholes for card in inherited.get(key, ())}.difference(sorted_again)
        behind[code.key] = kept.union((cards or {}).get(code.key, ()))
    store_codes(draft, book, behind, origins)
    record(project=project, actor=actor, action="taxonomy.drafted", summary=f"Began a draft of “{name}”")
    return draft


def start_draft(*, actor: Member, start: Start) -> TaxonomyVersion:
    project = actor.project
    if start != Start.CURRENT:
        book = builtin_codebook() if start == Start.BUILTIN else Codebook("New taxonomy", ())
        return create_draft(project=project, actor=actor, book=book)
    current = current_version(project)
    if current is None:
        raise RefusedError("No version has been published yet. Start from the built-in smells, a file or a card sort.")
    return create_draft(project=project, actor=actor, book=codebook_of(current), deck=current.deck, based_on=current)


def import_draft(*, actor: Member, file: IO[bytes], file_name: str) -> TaxonomyVersion:
    return create_draft(project=actor.project, actor=actor, book=codebook_in(file, file_name))


def codebook_in(file: IO[bytes], file_name: str) -> Codebook:
    book = read_codebook(file.read(MAX_FILE_BYTES + 1), file_name)
    return Codebook(" ".join(book.name.split())[:100] or "Imported taxonomy", book.codes, book.guidance)


@transaction.atomic
def publish_codebook(
    *, project: Project, book: Codebook, retire: bool = False, reworded: Collection[str] = (), note: str = ""
) -> tuple[TaxonomyVersion, list[Loss]]:
    """For the operator: the version with this codebook, and what publishing it did to labels.

    If the current version has it already, none is added.
    """
    _lock_numbering(project)
    current = current_version(project)
    if current and codebook_of(current) == book:
        return current, []
    draft = create_draft(project=project, actor=None, book=book)
    draft.codes.filter(key__in=reworded).update(reworded=True)
    lost = losses(draft)
    labelled = [
        f"“{loss.name}” ({loss.key})"
        for loss in lost
        if current and loss.fate == "retired" and code_use(current, loss.key, None).turns
    ]
    if labelled and not retire:
        raise RefusedError(
            f"The file lacks codes that have labels: {', '.join(labelled)}. Those labels would count no longer. "
            "Give the codes their keys in the file, or add --retire."
        )
    return publish(actor=None, version=draft, reworded=reworded, note=note), lost


def locked_draft(version: TaxonomyVersion) -> TaxonomyVersion:
    """The draft as it is now, held until the transaction ends."""
    draft = TaxonomyVersion.objects.select_for_update().filter(pk=version.pk).first()
    if draft is None:
        raise StaleError("That draft has been discarded.")
    if not draft.is_draft:
        raise RefusedError(f"{draft} is published and cannot change. Start a new draft from it.")
    return draft


@transaction.atomic
def publish(
    *, actor: Member | None, version: TaxonomyVersion, reworded: Collection[str] = (), note: str = "", seen: str = ""
) -> TaxonomyVersion:
    """Freezes a draft as the next version. Labels carry over to the `reworded` codes though their rules were edited.

    `seen` is the `draft_stamp` of what the publisher reviewed.
    """
    _lock_numbering(version.project)
    draft, current = locked_draft(version), current_version(version.project)
    if seen and seen != draft_stamp(draft):
        raise StaleError(
            "The draft or the current version changed while you were reviewing. Look at the changes again."
        )
    if not seen and draft.based_on not in (None, current):
        raise RefusedError(f"{current} was published after this draft was begun. Review the changes first.")
    book = codebook_of(draft)
    if not book.labels:
        raise RefusedError("A taxonomy needs at least one code that raters can put on a turn.")
    refuse_namesakes(book)
    refuse_unanswerable(book)
    if unknown := [key for key in reworded if key not in book]:
        raise InputError(f"There is no code “{unknown[0]}” in this draft.")
    draft.codes.filter(key__in=reworded).update(reworded=True)
    version.number = ((current and current.number) or 0) + 1
    version.published_at, version.published_by, version.note = timezone.now(), actor, note
    version.save(update_fields=["number", "published_at", "published_by", "note"])
    version.refresh_from_db()
    record(project=version.project, actor=actor, action="taxonomy.published", summary=f"Published {version}")
    return version


@transaction.atomic
def ensure_current_version(*, project: Project) -> TaxonomyVersion:
    """The current version. In a project that has none, the built-in taxonomy becomes the first."""
    _lock_numbering(project)
    if current := current_version(project):
        return current
    return publish(actor=None, version=create_draft(project=project, actor=None, book=builtin_codebook()))


def _lock_numbering(project: Project) -> None:
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)


@transaction.atomic
def discard_draft(*, actor: Member, version: TaxonomyVersion) -> None:
    locked_draft(version).delete()
    record(project=actor.project, actor=actor, action="taxonomy.discarded", summary=f"Discarded {version}")


def erase_examples(*, source: Source) -> None:
    """The one change that a published version allows: a withdrawn source's text goes."""
    examples = CodeExample.objects.filter(code__version__project=source.project_id)
    examples.filter(conversation_key__in=conversations_touched(source).values("key")).update(text=ERASED, why="")
