from importlib import import_module

from django.apps import AppConfig


class FeatureConfig(AppConfig):
    """An app whose features register job kinds or signal receivers when their modules are imported."""

    registers: tuple[str, ...] = ()

    def ready(self) -> None:
        for module in self.registers:
            import_module(f"{self.name}.{module}")
