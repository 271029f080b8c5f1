import hashlib
from collections.abc import Sequence
from itertools import pairwise

from django.db.models import QuerySet

from smellsort import codebook
from smellsort.codebook.compare import Change, compare
from smellsort.codebook.lineage import RULE_FIELDS, Revision
from smellsort.codebook.questions import QUESTION_FIELDS
from smellsort.errors import InputError
from taxonomy.models import Card, CodeExample, TaxonomyVersion
from workspace.models import Member, Project

PLAIN_FIELDS = ("key", "name", "codable", *RULE_FIELDS, *QUESTION_FIELDS)
TURN_TEXT = ("turn__prompt", "turn__reply", "turn__steps", "turn__conversation__system")


def published_versions(project: Project) -> QuerySet[TaxonomyVersion]:
    """The newest first."""
    return project.taxonomy_versions.filter(number__isnull=False).order_by("-number")


def current_version(project: Project) -> TaxonomyVersion | None:
    return published_versions(project).first()


def next_draft(project: Project) -> TaxonomyVersion | None:
    """The newest draft that revises the current version."""
    drafts = project.taxonomy_versions.filter(number=None, based_on=current_version(project))
    return drafts.exclude(based_on=None).order_by("pk").last()


def visible_versions(member: Member) -> QuerySet[TaxonomyVersion]:
    """Drafts are for experts."""
    return member.project.taxonomy_versions.all() if member.is_expert else published_versions(member.project)


def earlier_versions(version: TaxonomyVersion) -> QuerySet[TaxonomyVersion]:
    published = published_versions(version.project)
    return published.filter(number__lt=version.number) if version.number else published


def previous_version(version: TaxonomyVersion) -> TaxonomyVersion | None:
    """The version that this one revises, or would if it were published now."""
    return earlier_versions(version).first()


def version_compared(version: TaxonomyVersion, since: str) -> TaxonomyVersion | None:
    """The earlier version with that number; the previous one by default."""
    earlier = next((old for old in earlier_versions(version) if since in ("", str(old.number))), None)
    if since and earlier is None:
        raise InputError(f"No version numbered “{since}” comes before {version}.")
    return earlier


def codebook_of(version: TaxonomyVersion) -> codebook.Codebook:
    rows = list(version.codes.prefetch_related("examples"))
    keys: dict[int | None, str] = {row.pk: row.key for row in rows}
    codes = (
        codebook.Code(
            **{name: getattr(row, name) for name in PLAIN_FIELDS},
            parent=keys.get(row.parent_id, ""),
            examples=tuple(map(_example, row.examples.all())),
        )
        for row in rows
    )
    return codebook.Codebook(version.name, tuple(codes), version.guidance)


def _example(row: CodeExample) -> codebook.Example:
    return codebook.Example(row.text, row.why, row.counter, row.model_written, row.conversation_key, row.turn_number)


def revisions_between(old: TaxonomyVersion, new: TaxonomyVersion) -> list[Revision]:
    """Each step from a published version to a later one or to a draft. None when they are the same."""
    if old.number is None or (new.number and new.number < old.number):
        raise InputError(f"{old} does not come before {new}.")
    chain = published_versions(old.project).filter(number__gte=old.number).reverse()
    versions = list(chain.filter(number__lte=new.number)) if new.number else [*chain, new]
    books = {version.pk: codebook_of(version) for version in versions} if len(versions) > 1 else {}
    revisions, known = [], set()
    for before, after in pairwise(versions):
        known |= {(code.key, code.name) for code in books[before.pk].labels}
        restored = frozenset(code.key for code in books[after.pk].labels if (code.key, code.name) in known)
        rows = after.codes.all()
        origins = {row.key: row.origins for row in rows if row.origins}
        reworded = frozenset(row.key for row in rows if row.reworded)
        revisions.append(Revision(books[before.pk], books[after.pk], origins, reworded, restored))
    return revisions


def changes_between(old: TaxonomyVersion | None, new: TaxonomyVersion) -> list[Change]:
    """With no old version, every code is added."""
    if old is None:
        return [Change("added", code.key, code.name) for code in codebook_of(new).codes]
    revisions = revisions_between(old, new)
    return compare(revisions) if revisions else []


def code_history(version: TaxonomyVersion, key: str) -> list[tuple[TaxonomyVersion, Sequence[Change]]]:
    """What happened to a code in each version up to this one, the newest first."""
    history: list[tuple[TaxonomyVersion, Sequence[Change]]] = []
    step: TaxonomyVersion | None = version
    while step and step.codes.filter(key=key).exists():
        before = previous_version(step)
        if changes := [change for change in changes_between(before, step) if change.key == key]:
            history.append((step, changes))
        step = before
    return history


def cards_behind(version: TaxonomyVersion, key: str) -> QuerySet[Card]:
    """The cards that were sorted into a code, or into one under it."""
    book = codebook_of(version)
    family = [code.key for code in book.codes if book[key] in book.path(code.key)]
    sorted_in = version.codes.filter(key__in=family).values("cards")
    return Card.objects.filter(pk__in=sorted_in).select_related("turn__conversation").defer(*TURN_TEXT)


def stamp(*seen: object) -> str:
    """Stands for what someone saw when they began an edit, so that it cannot overwrite a newer one unnoticed."""
    return hashlib.sha256(ascii(seen).encode()).hexdigest()[:16]


def draft_stamp(version: TaxonomyVersion) -> str:
    """Covers all that a publisher reviews: the draft, and the version that it would follow."""
    current = current_version(version.project)
    return stamp(codebook_of(version), current and current.number)
