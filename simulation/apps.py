from workspace import config


class SimulationConfig(config.FeatureConfig):
    name = "simulation"
    registers = ("runs.jobs",)
