from workspace import config


class AnnotatorConfig(config.FeatureConfig):
    name = "annotator"
    registers = ("rounds.funnel", "rounds.membership")
