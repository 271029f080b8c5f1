from typing import Any

from ingest.sources import deleting, importing
from workspace.jobs.run import JobRun, job_kind


@job_kind("ingest.import")
def run_import(run: JobRun) -> dict[str, Any]:
    source = importing.source_of(run)
    parts = run.checkpoint.get("parts") or (importing.plan_parts(run, source) if source.files.exists() else [])
    return importing.finish(run, run.fan_out("ingest.import_part", [{"source": source.pk, **part} for part in parts]))


@job_kind("ingest.import_part")
def run_import_part(run: JobRun) -> dict[str, Any]:
    return importing.PartImport(run)()


@job_kind("ingest.delete_source")
def run_deletion(run: JobRun) -> dict[str, Any]:
    deleting.delete_in_batches(run)
    return {}
