"""Freezes a release within a job. It becomes visible all at once, when its last row is stored."""

import hashlib
import tempfile
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import IO, Any

import orjson
from django.db.models import Q
from django.utils import timezone

from annotator.labels.blindness import OPERATOR
from annotator.models import Round
from corpus.contents.gathering import Gathered, Gathering
from corpus.contents.options import Options
from corpus.contents.records import Record, as_text, parse_record
from corpus.models import Release, ReleasedConversation
from corpus.releases.manifest import circumstances, identity
from corpus.releases.planning import Plan, make_plan
from corpus.releases.pseudonyms import Pseudonyms, pseudonymise
from corpus.releases.queries import releases
from smellsort.errors import RefusedError
from workspace.audit.actions import record as log
from workspace.jobs.run import JobRun
from workspace.models import Job, Project

_ROWS_AT_ONCE = 500


class _Spool:
    """The records on disk. They are read from the rounds once, so a label revised meanwhile cannot tear the release."""

    def __init__(self, named: IO[bytes], final: IO[bytes]) -> None:
        self._named, self._final = named, final
        self.pseudonyms: dict[str, str] = {}
        # By id, the key that each conversation has in the release.
        self.conversations: dict[int, str] = {}

    def filled_from(self, gathering: Gathering, run: JobRun) -> Iterator[Gathered]:
        run.progress(done=0, total=len(gathering), message="Reading the rounds")
        raters = Pseudonyms()
        for gathered in gathering:
            self._named.write(orjson.dumps(gathered.record, option=orjson.OPT_APPEND_NEWLINE))
            raters.observe(gathered.record)
            self.conversations[gathered.conversation_id] = gathered.record["conversation_id"]
            run.progress(done=len(self.conversations))
            yield gathered
        self.pseudonyms = raters.by_name()

    def pseudonymised(self) -> Iterator[Record]:
        """The first reading, after which the others have pseudonyms too."""
        self._named.seek(0)
        for line in self._named:
            record = pseudonymise(parse_record(line), self.pseudonyms)
            self._final.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
            yield record

    def lines(self) -> Iterator[str]:
        self._final.seek(0)
        return (line[:-1].decode() for line in self._final)

    def __iter__(self) -> Iterator[Record]:
        return map(parse_record, self.lines())


def freeze(run: JobRun, rounds: Sequence[Round], name: str, options: Options) -> Release:
    """The release of these labels: one that exists already, or else a new one."""
    while True:
        abandoned = Q(job=run.job) | ~Q(job__state__in=Job.ACTIVE)
        Release.objects.filter(abandoned, project=run.project, frozen_at=None).delete()
        with tempfile.TemporaryFile() as named, tempfile.TemporaryFile() as final:
            if release := _attempt(run, _Spool(named, final), rounds, name, options):
                return release


def _attempt(run: JobRun, spool: _Spool, rounds: Sequence[Round], name: str, options: Options) -> Release | None:
    """None if another release or a withdrawal came between, which the splits and the quotes must respect."""
    began_at = _epoch(run.project)
    gathering = Gathering(rounds, options.repeats, OPERATOR)
    plan = make_plan(gathering, spool.filled_from(gathering, run), options)
    if not plan.counts["turns"] + plan.counts["unresolved"]:
        raise RefusedError("There is nothing to release yet: no session of these rounds has all its ratings.")
    core = identity(gathering, plan, options, spool.pseudonyms)
    digest = _digest(core, spool, plan)
    if existing := _existing(run.project, name, digest):
        return existing
    run.progress(done=0, total=None, message="Measuring agreement")
    name = name or f"gold-{digest[:8]}"
    manifest = {"name": name, "digest": digest} | core | circumstances(gathering, spool, options, core["models"])
    with run.batch(message="Storing"):
        fields = {"name": name, "digest": digest, "version": gathering.version, "manifest_json": as_text(manifest)}
        release = Release.objects.create(
            project=run.project, job=run.job, source_ids=[s.pk for s in gathering.sources], **fields
        )
        release.rounds.set(gathering.rounds)
    _store_conversations(run, release, spool, plan)
    with run.batch():
        Project.objects.select_for_update(no_key=True).get(pk=run.project.pk)
        if _epoch(run.project) != began_at:
            return None
        release.frozen_at = timezone.now()
        release.save(update_fields=["frozen_at"])
        log(project=run.project, actor=run.actor, action="release.frozen", summary=f"Froze the release “{name}”")
    return release


def _epoch(project: Project) -> tuple[int, int]:
    return releases(project).count(), project.sources.filter(withdrawn_at__isnull=False).count()


def _digest(core: dict[str, Any], spool: _Spool, plan: Plan) -> str:
    digest = hashlib.sha256(as_text(core).encode())
    for record in spool.pseudonymised():
        # The split job fills the language in later, and that must not make the same labels another release.
        digest.update(as_text([plan.splits.get(record["conversation_id"]), {**record, "language": ""}]).encode())
    return digest.hexdigest()


def _existing(project: Project, name: str, digest: str) -> Release | None:
    if not name:
        return releases(project).filter(digest=digest).order_by("pk").first()
    namesake = releases(project).filter(name=name).first()
    if namesake and namesake.digest != digest:
        raise RefusedError(f"The release “{name}” is frozen, and these labels or options differ. Choose another name.")
    return namesake


def _store_conversations(run: JobRun, release: Release, spool: _Spool, plan: Plan) -> None:
    rows = (
        ReleasedConversation(
            release=release,
            conversation_id=pk,
            position=position,
            split=plan.splits.get(key, ""),
            fingerprints=sorted(plan.fingerprints[key]),
            record_json=line,
        )
        for position, ((pk, key), line) in enumerate(zip(spool.conversations.items(), spool.lines(), strict=True))
    )
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        with run.batch(done=batch[-1].position + 1, total=len(spool.conversations)):
            ReleasedConversation.objects.bulk_create(batch)
