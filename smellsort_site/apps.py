from workspace import config


class SiteConfig(config.FeatureConfig):
    name = "smellsort_site"
    registers = ("withdrawal.jobs",)
