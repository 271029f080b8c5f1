from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotator.labels.blindness import require_sight
from annotator.models import Round
from corpus.contents.gathering import Gathering, version_of
from corpus.contents.options import Options
from corpus.contents.records import as_text, erase_words, parse_record
from corpus.contents.terms import WITHDRAWN
from corpus.models import Release, ReleasedConversation
from corpus.releases.planning import make_plan
from corpus.releases.queries import ARCHIVE_JOB, FREEZE_JOB, release_jobs
from ingest.models import Source
from ingest.sources.queries import conversations_touched
from smellsort.errors import InputError
from workspace.jobs.actions import enqueue
from workspace.models import Job, Member, Project
from workspace.names import checked_name
from workspace.web.navigation import project_url


def preview_release(*, actor: Member, rounds: Sequence[Round], options: Options) -> dict[str, Any]:
    """The counts that freezing would give now, with each code's positives in each split. It stores nothing."""
    _check_rounds(actor, rounds)
    gathering = Gathering(rounds, options.repeats, actor)
    return make_plan(gathering, gathering, options).counts


def start_release(
    *,
    project: Project,
    actor: Member | None,
    rounds: Sequence[Round],
    name: str = "",
    options: Options | None = None,
    in_foreground: bool = False,
) -> Job:
    """The job's result names the release. In the background it also packs both editions for download."""
    _check_rounds(actor, rounds)
    name = checked_name(name, "release") if name else ""
    return enqueue(
        project=project,
        actor=actor,
        kind=FREEZE_JOB,
        title=f"Freeze the release “{name}”" if name else "Freeze a release",
        params={"rounds": [round.pk for round in rounds], "name": name, "options": asdict(options or Options())},
        page=project_url("release-list", project),
        in_foreground=in_foreground,
    )


def start_archiving(*, actor: Member, release: Release) -> Job:
    page = project_url("release", actor.project, release.pk)
    return release_jobs(actor.project).filter(page=page, state__in=Job.ACTIVE).first() or enqueue(
        project=actor.project,
        actor=actor,
        kind=ARCHIVE_JOB,
        title=f"Write the files of “{release}”",
        params={"release": release.pk},
        page=page,
    )


def _check_rounds(actor: Member | None, rounds: Sequence[Round]) -> None:
    if not rounds:
        raise InputError("Choose at least one round.")
    for round in rounds:
        version_of(round)
        require_sight(actor, round)


@transaction.atomic
def erase_source(*, source: Source) -> int:
    """Erases a withdrawn source's quotes, notes and examples from releases, and says how many releases that marked.

    Labels and splits stay. The packed files are deleted, and can be written again without the text.
    """
    Project.objects.select_for_update(no_key=True).get(pk=source.project_id)
    chats = conversations_touched(source)
    marked = 0
    for release in Release.objects.filter(project=source.project_id).select_for_update():
        manifest = release.manifest
        quoted = set(chats.filter(key__in=manifest["example_terms"]).values_list("key", flat=True))
        if source.pk in release.source_ids:
            position = release.source_ids.index(source.pk)
            manifest["sources"][position]["terms"] = WITHDRAWN
            # It may have added only metadata to a chat that another source brought.
            brought = Q(conversation__in=chats) | Q(conversation__in=source.arrivals.values("conversation"))
            _erase_records(release.conversations.filter(brought), position)
        elif not quoted:
            continue
        _erase_examples(manifest, quoted)
        release.manifest_json, release.withdrawn_at = as_text(manifest), timezone.now()
        release.save(update_fields=["manifest_json", "withdrawn_at"])
        _delete_archives(release)
        marked += 1
    return marked


def _erase_examples(manifest: dict[str, Any], conversation_ids: set[str]) -> None:
    manifest["example_terms"] |= dict.fromkeys(sorted(conversation_ids), WITHDRAWN)
    for book in manifest["codebooks"]:
        for code in book["codes"]:
            code["examples"] = [each for each in code["examples"] if each["conversation_id"] not in conversation_ids]


def _erase_records(rows: QuerySet[ReleasedConversation], source_position: int) -> None:
    for pk in list(rows.values_list("pk", flat=True)):
        row = ReleasedConversation.objects.get(pk=pk)
        record = parse_record(row.record_json)
        if source_position in record["sources"]:
            row.record_json = as_text(erase_words(record))
            row.save(update_fields=["record_json"])


def _delete_archives(release: Release) -> None:
    for archive in release.archives.all():
        archive.file.delete(save=False)
        archive.delete()
