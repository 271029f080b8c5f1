from django.db.models import QuerySet

from annotator.labels.blindness import hidden_rounds, hidden_until
from corpus.contents.terms import strictest, terms_of
from corpus.models import Release
from ingest.models import Source
from workspace.models import Job, Member, Project

FREEZE_JOB, ARCHIVE_JOB = "corpus.freeze", "corpus.archive"


def releases(project: Project) -> QuerySet[Release]:
    return Release.objects.filter(project=project, frozen_at__isnull=False)


def visible_releases(member: Member) -> QuerySet[Release]:
    """A release holds everyone's labels, so it is hidden from whoever may not read one of its rounds."""
    return releases(member.project).exclude(rounds__in=hidden_rounds(member))


def release_jobs(project: Project) -> QuerySet[Job]:
    return project.jobs.filter(kind__in=(FREEZE_JOB, ARCHIVE_JOB), in_foreground=False)


def tightened_sources(release: Release) -> list[Source]:
    """Sources whose terms an owner has made stricter since the release was frozen on the old ones."""
    frozen = dict(zip(release.source_ids, release.manifest["sources"], strict=True))
    sources = Source.objects.filter(pk__in=frozen, withdrawn_at=None)
    return [s for s in sources if strictest([terms_of(s), frozen[s.pk]["terms"]]) != frozen[s.pk]["terms"]]


def hidden_note(member: Member) -> str:
    """What to say in place of "none yet", if blindness hides a release."""
    if not releases(member.project).filter(rounds__in=hidden_rounds(member)).exists():
        return ""
    return f"Some releases, and what was trained or scored on them, are hidden from you{hidden_until(member)}."
