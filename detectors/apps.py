from workspace import config


class DetectorsConfig(config.FeatureConfig):
    name = "detectors"
    registers = ("evaluations.jobs", "runs.jobs", "training.jobs")
