"""Edits of a draft. Each applies to the draft as it is now, so two experts can work on different codes at once."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from ingest.models import Turn
from smellsort import codebook
from smellsort.codebook.editing import Draft
from smellsort.codebook.tree import MAX_NAME_LENGTH
from smellsort.errors import InputError, RefusedError, StaleError
from taxonomy.models import Code, CodeExample, TaxonomyVersion
from taxonomy.versions.actions import Start, locked_draft, start_draft
from taxonomy.versions.queries import codebook_of, current_version, next_draft, stamp
from taxonomy.versions.storage import card_ids, store_codes
from workspace.audit.actions import record
from workspace.models import Member
from workspace.names import checked_name

EXCERPT_CHARACTERS = 600


@transaction.atomic
def describe_draft(*, actor: Member, version: TaxonomyVersion, name: str, guidance: str, seen: str = "") -> None:
    draft = locked_draft(version)
    if seen and seen != stamp(draft.name, draft.guidance):
        raise StaleError("Someone changed the name or the general rules meanwhile. Saving again replaces their text.")
    version.name, version.guidance = checked_name(name, "taxonomy"), guidance.replace("\r\n", "\n")
    version.save(update_fields=["name", "guidance"])
    _record(actor, version, "Edited the name or the general rules")


@transaction.atomic
def add_code(*, actor: Member, version: TaxonomyVersion, name: str, **fields: Any) -> str:
    """Gives the new code's key."""
    draft = _load(version)
    code = codebook.Code(draft.new_key(name), **_checked({"name": name, **fields}))
    _save(actor, version, draft.add(code), f"Added “{code.name}”")
    return code.key


def edit_code(*, actor: Member, version: TaxonomyVersion, key: str, seen: str = "", **fields: Any) -> None:
    """`seen` is the `stamp` of the code as the editor saw it."""

    def edit(draft: Draft) -> Draft:
        if seen and seen != stamp(draft.code(key)):
            raise StaleError("Someone changed this code meanwhile. Saving again replaces their text with yours.")
        return draft.edit(key, **_checked(fields))

    _apply(actor, version, key, "Edited", edit)


def shift_code(*, actor: Member, version: TaxonomyVersion, key: str, by: int) -> None:
    _apply(actor, version, key, "Reordered", lambda draft: draft.shift(key, by))


def remove_code(*, actor: Member, version: TaxonomyVersion, key: str) -> None:
    _apply(actor, version, key, "Removed", lambda draft: draft.remove(key))


def split_code(*, actor: Member, version: TaxonomyVersion, key: str, names: Sequence[str]) -> None:
    parts = [checked_name(name, "code", limit=MAX_NAME_LENGTH) for name in names]
    _apply(actor, version, key, "Split", lambda draft: draft.split(key, parts))


@transaction.atomic
def merge_code(*, actor: Member, version: TaxonomyVersion, key: str, into: str) -> None:
    draft = _load(version)
    merged = draft.merge(key, into)
    version.codes.get(key=into).cards.add(*card_ids(version)[key])
    _save(actor, version, merged, f"Merged “{draft.code(key).name}” into “{draft.code(into).name}”")


def add_example(*, actor: Member, version: TaxonomyVersion, key: str, example: codebook.Example) -> None:
    def add(draft: Draft) -> Draft:
        return draft.edit(key, examples=tuple(dict.fromkeys((*draft.code(key).examples, example))))

    _apply(actor, version, key, "Added an example to", add)


def remove_example(*, actor: Member, version: TaxonomyVersion, key: str, example_stamp: str) -> None:
    def remove(draft: Draft) -> Draft:
        examples = draft.code(key).examples
        return draft.edit(key, examples=tuple(example for example in examples if stamp(example) != example_stamp))

    _apply(actor, version, key, "Removed an example from", remove)


def written_example(
    *,
    actor: Member,
    text: str = "",
    why: str = "",
    counter: bool = False,
    conversation_id: str = "",
    turn: int | None = None,
) -> codebook.Example:
    """An example as someone gave it. One that names a turn and no text quotes the start of that turn."""
    text = text.replace("\r\n", "\n").rstrip().lstrip("\n")
    if not conversation_id and turn is None:
        if not text.strip():
            raise InputError("An example needs a text, or a conversation and a turn.")
        return codebook.Example(text, why, counter)
    turns = Turn.objects.filter(conversation__project=actor.project, conversation__key=conversation_id)
    found = turns.filter(number=turn or 0).first()
    if found is None:
        raise InputError(f"This project has no turn {turn or '…'} in a conversation “{conversation_id}”.")
    excerpt = f"User: {_start_of(found.prompt)}\nReply: {_start_of(found.reply)}"
    return codebook.Example(text or excerpt, why, counter, conversation_id=conversation_id, turn=turn)


@transaction.atomic
def add_example_from_turn(
    *, actor: Member, key: str, turn: Turn, text: str = "", why: str = "", counter: bool = False
) -> TaxonomyVersion:
    """Puts the example in the open draft of the current version, which is begun if there is none, and gives it."""
    version = open_draft(actor)
    if not version.codes.filter(key=key).exists():
        raise RefusedError(f"The next version of the taxonomy no longer has the code “{key}”.")
    where: dict[str, Any] = {"conversation_id": turn.conversation.key, "turn": turn.number}
    example = written_example(actor=actor, text=text, why=why, counter=counter, **where)
    add_example(actor=actor, version=version, key=key, example=example)
    return version


def examples_of_turn(turn: Turn) -> QuerySet[CodeExample]:
    """Those in drafts and in the current version."""
    project = turn.conversation.project
    examples = CodeExample.objects.filter(conversation_key=turn.conversation.key, turn_number=turn.number)
    in_use = Q(code__version__number=None) | Q(code__version=current_version(project))
    return examples.filter(in_use, code__version__project=project).select_related("code__version")


@transaction.atomic
def remove_examples_of_turn(*, actor: Member, key: str, turn: Turn, counter: bool) -> None:
    """A published version never changes, so its example is taken out of its next draft."""
    examples = examples_of_turn(turn).filter(code__key=key, counter=counter)
    if examples.exclude(code__version__number=None).exists():
        open_draft(actor)
    for example in examples.filter(code__version__number=None):
        _record(actor, example.code.version, f"Removed an example from “{example.code.name}”, as its verdict changed,")
        example.delete()


def open_draft(actor: Member) -> TaxonomyVersion:
    """The draft of the next version, which is begun if there is none."""
    return next_draft(actor.project) or start_draft(actor=actor, start=Start.CURRENT)


@transaction.atomic
def _apply(actor: Member, version: TaxonomyVersion, key: str, verb: str, edit: Callable[[Draft], Draft]) -> None:
    draft = _load(version)
    _save(actor, version, edit(draft), f"{verb} “{draft.code(key).name}”")


def _load(version: TaxonomyVersion) -> Draft:
    version = locked_draft(version)
    origins = {key: shares for key, shares in version.codes.values_list("key", "origins") if shares}
    published = Code.objects.filter(version__project=version.project_id, version__number__isnull=False)
    return Draft(codebook_of(version), origins, frozenset(published.values_list("key", flat=True)))


def _save(actor: Member, version: TaxonomyVersion, draft: Draft, summary: str) -> None:
    store_codes(version, draft.book, card_ids(version), draft.origins)
    _record(actor, version, summary)


def _record(actor: Member, version: TaxonomyVersion, summary: str) -> None:
    record(project=actor.project, actor=actor, action="taxonomy.edited", summary=f"{summary} in {version}")


def _checked(fields: dict[str, Any]) -> dict[str, Any]:
    checked = {name: value.replace("\r\n", "\n") if isinstance(value, str) else value for name, value in fields.items()}
    if "name" in fields:
        checked["name"] = checked_name(fields["name"], "code", limit=MAX_NAME_LENGTH)
    return checked


def _start_of(text: str) -> str:
    """Cut between words, since half of a credential would escape masking."""
    return text if len(text) <= EXCERPT_CHARACTERS else re.sub(r"[!-~]*$", "", text[:EXCERPT_CHARACTERS]) + "…"
