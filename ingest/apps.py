from workspace import config


class IngestConfig(config.FeatureConfig):
    name = "ingest"
    registers = ("explore.jobs", "sessions.jobs", "sources.jobs")
