from typing import Any

from ingest.explore import indexing
from workspace.jobs.run import JobRun, job_kind


@job_kind(indexing.KIND)
def run_indexing(run: JobRun) -> dict[str, Any]:
    return {"indexed": indexing.fill_index(run)}
