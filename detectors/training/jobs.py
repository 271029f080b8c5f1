from dataclasses import asdict
from typing import Any

from django.utils import timezone

from corpus.releases.gold import gold_sessions
from detectors.training.actions import JOB
from smellsort.errors import RefusedError
from taxonomy.versions.queries import codebook_of
from workspace.jobs.run import JobRun, job_kind


@job_kind(JOB)
def train_model(job: JobRun) -> dict[str, Any]:
    from smellsort.detection.learned import train
    from smellsort.detection.learned.fitting import METHOD_NAMES

    rows = job.project.trained_models.filter(pk=job.params["model"])
    row = rows.first()
    if row is None:
        raise RefusedError("This model was deleted.")
    codebook = codebook_of(row.release.version)
    model = train(list(gold_sessions(row.release)), codebook, live=row.live, seed=row.seed, on_step=job.progress)
    codes: list[dict[str, Any]] = []
    for code in codebook.labels:
        codes.append({"key": code.key, "name": code.name, "not_covered": model.not_covered.get(code.key, "")})
        if each := model.classifiers.get(code.key):
            codes[-1] |= {
                "positives": each.positives,
                "threshold": each.threshold,
                "threshold_from": each.threshold_from,
                "method": METHOD_NAMES[each.method],
                "held_out": each.held_out and asdict(each.held_out),
            }
    content = model.to_bytes().decode()
    with job.batch():
        rows.update(content=content, codes=codes, trained_at=timezone.now())
    return {"model": row.pk}
