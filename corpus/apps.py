from workspace import config


class CorpusConfig(config.FeatureConfig):
    name = "corpus"
    registers = ("releases.jobs",)
