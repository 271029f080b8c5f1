import hashlib
import tempfile
from pathlib import Path
from typing import Any

from django.core.files import File

from corpus.contents.options import Options
from corpus.files.folder import pack, write_edition
from corpus.models import Edition, Release, ReleaseArchive
from corpus.releases.freezing import freeze
from corpus.releases.queries import ARCHIVE_JOB, FREEZE_JOB, releases
from smellsort.errors import RefusedError
from workspace.jobs.run import JobRun, job_kind


@job_kind(FREEZE_JOB)
def run_freeze(run: JobRun) -> dict[str, Any]:
    rounds = list(run.project.rounds.filter(pk__in=run.params["rounds"]))
    if len(rounds) < len(set(run.params["rounds"])):
        raise RefusedError("One of the release's rounds has been deleted.")
    release = freeze(run, rounds, run.params["name"], Options(**run.params["options"]))
    if not run.job.in_foreground:
        _archive(run, release)
    return {"release": release.pk}


@job_kind(ARCHIVE_JOB)
def run_archive(run: JobRun) -> dict[str, Any]:
    _archive(run, releases(run.project).get(pk=run.params["release"]))
    return {"release": run.params["release"]}


def _archive(run: JobRun, release: Release) -> None:
    while missing := [edition for edition in Edition if not release.archives.filter(edition=edition).exists()]:
        _store_archive(run, Release.objects.get(pk=release.pk), missing[0])


def _store_archive(run: JobRun, release: Release, edition: Edition) -> None:
    run.progress(done=0, total=release.conversations.count(), message=f"Writing the {edition} edition")
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as packed:
        write_edition(release, edition, Path(folder), lambda done: run.progress(done=done))
        pack(Path(folder), packed)
        archive = ReleaseArchive(release=release, edition=edition, size=packed.tell())
        packed.seek(0)
        archive.sha256 = hashlib.file_digest(packed, "sha256").hexdigest()
        archive.file.save(f"{release.pk}-{edition}.zip", File(packed), save=False)
    is_kept = False
    try:
        with run.batch():
            # A source that was withdrawn meanwhile has its text in these files.
            is_current = Release.objects.select_for_update().get(pk=release.pk).withdrawn_at == release.withdrawn_at
            if is_current and not release.archives.filter(edition=edition).exists():
                archive.save()
        is_kept = archive.pk is not None
    finally:
        if not is_kept:
            archive.file.delete(save=False)
