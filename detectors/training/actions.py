from itertools import count

from django.db import transaction
from django.db.models import RestrictedError

from corpus.models import Release
from detectors.models import TrainedModel
from smellsort.errors import RefusedError
from smellsort.ranges import SEED
from workspace.audit.actions import record
from workspace.jobs.actions import enqueue
from workspace.models import Member
from workspace.names import checked_name
from workspace.web.navigation import project_url

JOB = "detectors.train"


@transaction.atomic
def start_training(
    *,
    actor: Member | None,
    release: Release,
    name: str = "",
    live: bool = False,
    seed: int = 1,
    in_foreground: bool = False,
) -> TrainedModel:
    """An attempt under the same name that failed or was killed is taken over."""
    project = release.project
    SEED.checked(seed)
    taken = set(project.trained_models.filter(trained_at__isnull=False).values_list("name", flat=True))
    name = checked_name(name, "model") if name else next(f"model-{n}" for n in count(1) if f"model-{n}" not in taken)
    earlier = project.trained_models.filter(name=name).first()
    if name in taken or (earlier and earlier.job and earlier.job.is_active and not earlier.job.in_foreground):
        raise RefusedError(f"Another model is named “{name}”. Choose a new name.")
    if earlier:
        earlier.delete()
    model = project.trained_models.create(name=name, release=release, live=live, seed=seed)
    model.job = enqueue(
        project=project,
        actor=actor,
        kind=JOB,
        title=f"Train “{name}” on “{release}”",
        params={"model": model.pk},
        page=project_url("trained-model", project, model.pk),
        in_foreground=in_foreground,
    )
    model.save(update_fields=["job"])
    return model


@transaction.atomic
def delete_model(*, actor: Member, model: TrainedModel) -> None:
    try:
        model.delete()
    except RestrictedError:
        raise RefusedError("Runs or evaluations used this model. Delete them first.") from None
    record(project=model.project, actor=actor, action="detector.model_deleted", summary=f"Deleted the model “{model}”")
