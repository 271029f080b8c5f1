from collections.abc import Iterator
from functools import partial
from typing import Any

from django.core.cache import cache
from django.core.files.storage import default_storage
from django.db import models, transaction
from django.db.models import QuerySet

from annotator.models import Rating, Round, RoundSession, Verdict
from corpus.models import Release, ReleaseArchive
from ingest.explore.index import index_of
from ingest.models import Conversation, Source
from ingest.sources.files import discard_uploads
from smellsort.errors import InputError, RefusedError
from taxonomy.models import Sort, TaxonomyVersion
from workspace.models import Job, Member, Project

_COUNTED = {
    "sources": Source,
    "conversations": Conversation,
    "rounds": Round,
    "ratings": Rating,
    "verdicts": Verdict,
    "sorts": Sort,
    "taxonomies": TaxonomyVersion,
    "releases": Release,
}


def project_contents(project: Project) -> dict[str, int]:
    """What deleting the project removes, by kind."""
    everything = list(_rows(Project.objects.filter(pk=project.pk)))
    return {name: max(rows.count() for rows in everything if rows.model is model) for name, model in _COUNTED.items()}


@transaction.atomic
def delete_project(*, actor: Member, name: str) -> None:
    """`name` is the project's, typed again. Accounts stay."""
    project = Project.objects.select_for_update().get(pk=actor.project_id)
    if name.strip() != project.name:
        raise InputError(f"Type the project's name, “{project.name}”, to delete it.")
    if job := project.jobs.filter(state__in=Job.ACTIVE).first():
        raise RefusedError(f"“{job.title}” is under way. Wait for it, or cancel it under Jobs.")
    for source in project.sources.all():
        discard_uploads(source)
    for file in ReleaseArchive.objects.filter(release__project=project).values_list("file", flat=True):
        transaction.on_commit(partial(default_storage.delete, file))
    index_of(project).drop()
    transaction.on_commit(cache.clear)
    # Django's own deletion would load every turn. The database checks the foreign keys at the commit.
    for rows in _rows(Project.objects.filter(pk=project.pk)):
        rows._raw_delete(rows.db)


def _rows(rows: QuerySet[Any], path: tuple[type[models.Model], ...] = ()) -> Iterator[QuerySet[Any]]:
    """All that belongs to these rows, each before what it points at, and then the rows themselves."""
    path = (*path, rows.model)
    for relation in rows.model._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel) and _is_owned(relation) and relation.related_model not in path:
            owned = relation.field.model._base_manager.filter(**{f"{relation.field.name}__in": rows.values("pk")})
            yield from _rows(owned, path)
    yield rows


def _is_owned(relation: Any) -> bool:
    """People's work guards its session against deletion, but goes with the project all the same."""
    return relation.on_delete is models.CASCADE or relation.model is RoundSession
