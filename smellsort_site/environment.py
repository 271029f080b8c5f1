"""Turns the operator's environment variables into settings."""

import os
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import platformdirs
from filelock import FileLock

from smellsort.errors import InputError
from smellsort.files import create_private_folder


def home() -> Path:
    folder = os.environ.get("SMELLSORT_HOME") or platformdirs.user_data_dir("smellsort", appauthor=False)
    return Path(folder).expanduser().resolve()


def database(home: Path) -> dict[str, Any]:
    url = os.environ.get("SMELLSORT_DATABASE_URL")
    if not url:
        return {
            "ENGINE": "smellsort_site.sqlite",
            "NAME": home / "smellsort.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # A deferred transaction fails at once, whatever the timeout, when it meets another writer.
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            },
        }
    if not url.startswith(("postgres://", "postgresql://")):
        raise InputError("SMELLSORT_DATABASE_URL must start with postgresql://. Leave it unset to use SQLite.")
    try:
        return dict(dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True))
    except ValueError:
        raise InputError("SMELLSORT_DATABASE_URL is not a valid URL. Percent-encode its password.") from None


def processes() -> int:
    """How many processes serve pages, and how many share a heavy job."""
    given = os.environ.get("SMELLSORT_PROCESSES", "")
    if given and not (given.isdecimal() and 1 <= int(given) <= 64):
        raise InputError("SMELLSORT_PROCESSES must be a whole number from 1 to 64.")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(given or min(cores, 4))


def public_url() -> str:
    url = os.environ.get("SMELLSORT_URL", "").rstrip("/")
    parts = urlsplit(url)
    if url and (parts.scheme not in ("http", "https") or not parts.hostname or parts.path):
        raise InputError("SMELLSORT_URL must be a scheme and a host with no path, as in https://smellsort.example.org.")
    return url


def secret_key(home: Path) -> str:
    """The operator's key, or one that is generated on first use and kept in the data folder."""
    if key := os.environ.get("SMELLSORT_SECRET_KEY"):
        return key
    path = home / "secret-key"
    create_private_folder(home)
    with FileLock(home / "secret-key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text().strip()
