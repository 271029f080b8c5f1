import hashlib
import json
from dataclasses import asdict

from django.db import transaction
from django.db.models import RestrictedError

from simulation.models import StoredTask, TaskFile
from simulation.tasks.reading import TaskSet
from smellsort.encoding import storable
from smellsort.errors import RefusedError
from workspace.audit.actions import record
from workspace.models import Member, Project

MOST_SKIPS_KEPT = 200


@transaction.atomic
def store_tasks(*, project: Project, actor: Member | None, found: TaskSet) -> TaskFile:
    """The same tasks give the same row again, under whatever name they come."""
    contents = [asdict(task) for task in found.tasks.values()]
    digest = hashlib.sha256(json.dumps(contents, sort_keys=True).encode()).hexdigest()
    details = {
        "name": storable(found.name),
        "is_starter": found.is_starter,
        "not_coding": found.not_coding,
        "skipped": [storable(str(skip)) for skip in found.skipped[:MOST_SKIPS_KEPT]],
    }
    file, is_new = TaskFile.objects.get_or_create(project=project, digest=digest, defaults=details)
    if is_new:
        rows = (StoredTask(file=file, key=each["id"], domain=each["domain"], content=each) for each in contents)
        StoredTask.objects.bulk_create(rows, batch_size=200)
        record(project=project, actor=actor, action="tasks.added", summary=f"Added the tasks “{file.name}”")
    return file


@transaction.atomic
def delete_tasks(*, actor: Member, file: TaskFile) -> None:
    try:
        file.delete()
    except RestrictedError:
        raise RefusedError("Runs rest on these tasks. Delete the sources of their transcripts first.") from None
    record(project=actor.project, actor=actor, action="tasks.deleted", summary=f"Deleted the tasks “{file.name}”")
