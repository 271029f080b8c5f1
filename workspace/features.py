"""Finds what features declare. A feature is a sub-package of an app, such as `ingest.samples`."""

from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from django.apps import apps
from django.conf import settings


@cache
def feature_modules(name: str) -> list[ModuleType]:
    """The module of that name in every feature that has one, in the order of the layers."""
    return [
        import_module(f"{app}.{file.parent.name}.{name}")
        for app in settings.PROJECT_APPS
        for file in sorted(Path(apps.get_app_config(app).path).glob(f"*/{name}.py"))
        if file.parent.name not in ("models", "web")
    ]


def declared(module_name: str, list_name: str) -> list[Any]:
    return [item for module in feature_modules(module_name) for item in getattr(module, list_name, [])]
