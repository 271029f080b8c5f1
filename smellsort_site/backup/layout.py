"""What a backup holds.

manifest.json        the format, the applied migrations, and each table's columns and row count
tables/<model>.jsonl a JSON array a row
files/<name>         Django's file storage
"""

import zipfile
from pathlib import Path
from typing import Any

import orjson
from django.apps.registry import Apps
from django.conf import settings
from django.db.models import Model

from smellsort.errors import InputError
from smellsort.plurals import counted

FORMAT = "smellsort-backup"
FORMAT_VERSION = 1
MANIFEST = "manifest.json"
FILES = "files/"
SUMMARISED = ["workspace.project", "workspace.user", "ingest.conversation", "annotator.mark"]


def backed_up_models(apps: Apps) -> list[type[Model]]:
    """Sign-in sessions, failed sign-ins and the search index are left out: they are rebuilt."""
    return [
        model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_label in settings.PROJECT_APPS and model._meta.managed
    ]


def table_entry(label: str) -> str:
    return f"tables/{label}.jsonl"


def read_manifest(path: Path) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = orjson.loads(archive.read(MANIFEST))
    except (zipfile.BadZipFile, KeyError, orjson.JSONDecodeError):
        manifest = None
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise InputError(f"{path} is not a Smellsort backup, or it was cut off.")
    return manifest


def summary(manifest: dict[str, Any]) -> str:
    counts = {label.split(".")[1]: manifest["tables"][label]["rows"] for label in SUMMARISED}
    return ", ".join(counted(count, noun) for noun, count in counts.items())
