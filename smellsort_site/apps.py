from importlib import import_module

from django.apps import AppConfig

# Importing these registers their job kinds and signal receivers.
REGISTERING = {
    "workspace": ["endpoints.probes"],
    "ingest": ["explore.jobs", "sessions.jobs", "sources.jobs"],
    "taxonomy": ["board.model_sorts"],
    "annotator": ["explore.receivers", "lineage.usage", "rounds.funnel", "rounds.membership"],
    "corpus": ["releases.jobs"],
    "detectors": ["evaluations.jobs", "runs.annotations", "runs.jobs", "training.jobs", "tuning.wording"],
    "simulation": ["proxy.annotations", "runs.jobs"],
    "smellsort_site": ["withdrawal.jobs"],
}


class SiteConfig(AppConfig):
    name = "smellsort_site"

    def ready(self) -> None:
        for app, modules in REGISTERING.items():
            for module in modules:
                import_module(f"{app}.{module}")
