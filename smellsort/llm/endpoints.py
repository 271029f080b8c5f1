"""Where models are served. Endpoints and keys come from the environment and the operator's file, and nowhere else."""

import json
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from smellsort.errors import InputError
from smellsort.llm.errors import BadKeyError, NoEndpointError

DEFAULT = "default"
OPENAI_URL = "https://api.openai.com/v1"
NO_ENDPOINT = (
    "No model endpoint is configured. Set OPENAI_BASE_URL, OPENAI_API_KEY or both, "
    "or name endpoints in the file that SMELLSORT_ENDPOINTS points at."
)
_NUMBERS = {"concurrency": (int, 1), "retries": (int, 0), "timeout": ((int, float), 0.01)}
_SETTINGS = {"base_url", "api_key", "api_key_env", "models", "extra_body", *_NUMBERS}
_OWN_FIELDS = {"model", "messages", "stream"}


@dataclass(frozen=True, slots=True)
class Endpoint:
    name: str
    base_url: str = field(repr=False)
    api_key: str = field(default="", repr=False)
    models: tuple[str, ...] = ()
    concurrency: int = 4
    timeout: float = 300.0
    retries: int = 4
    # Fields that are added to every request, such as `enable_thinking`.
    extra_body: Mapping[str, Any] = field(default_factory=dict, hash=False)

    @property
    def address(self) -> str:
        """The URL as it may be shown, without a password or query that could hold a key."""
        parts = urlsplit(self.base_url)
        if not self.base_url:
            return "no server"
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"

    @property
    def is_local(self) -> bool:
        return urlsplit(self.base_url).hostname in ("localhost", "127.0.0.1", "::1")

    def without_key(self, text: str) -> str:
        """Servers repeat a key in their errors. A short one, such as `none`, is a dummy and also an ordinary word."""
        for secret in (self.api_key, urlsplit(self.base_url).password or ""):
            if len(secret) >= 8:
                text = text.replace(secret, "[key]")
        return text


def load_endpoints(file: Path | None = None, environ: Mapping[str, str] = os.environ) -> dict[str, Endpoint]:
    """The configured endpoints by name. `SMELLSORT_ENDPOINTS` overrides `file`, which need not exist."""
    named = environ.get("SMELLSORT_ENDPOINTS")
    tables = _read(Path(named)) if named else _read(file) if file and file.exists() else {}
    url, key = environ.get("OPENAI_BASE_URL", "").strip(), environ.get("OPENAI_API_KEY", "").strip()
    # A key from the environment must never go to a URL from the file, so the two are not merged.
    if (url or key) and "base_url" not in tables.get(DEFAULT, {}):
        tables = {DEFAULT: {}} | tables
        tables[DEFAULT] = {"base_url": url or OPENAI_URL, "api_key": key} | tables[DEFAULT]
    return {name: _endpoint(name, table, environ) for name, table in tables.items()}


def resolve_model(reference: str, endpoints: Mapping[str, Endpoint] | None = None) -> tuple[Endpoint, str]:
    """The endpoint and model name for `model@endpoint`, or for `model` on the default or only endpoint."""
    endpoints = load_endpoints() if endpoints is None else endpoints
    if not endpoints:
        raise NoEndpointError(NO_ENDPOINT)
    model, at, name = reference.strip().rpartition("@")
    if not at:
        model, name = name, next(iter(endpoints)) if len(endpoints) == 1 else DEFAULT
    if not model:
        raise InputError("Name the model to use.")
    if name not in endpoints:
        raise InputError(
            f"There is no endpoint named “{name}”. Write the model as MODEL@ENDPOINT, "
            f"with one of: {', '.join(endpoints)}."
        )
    return endpoints[name], model


def _read(file: Path) -> dict[str, dict[str, Any]]:
    try:
        tables = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"The endpoints file {file} cannot be read: {error}") from None
    if not all(isinstance(table, dict) for table in tables.values()):
        raise InputError(f"In {file}, every setting must stand under an endpoint's name, such as [local].")
    return tables


def _endpoint(name: str, table: dict[str, Any], environ: Mapping[str, str]) -> Endpoint:
    if not re.fullmatch(r"[\w-]+", name):
        raise InputError(f"The endpoint name “{name}” may hold only letters, digits, hyphens and underscores.")
    if unknown := sorted(set(table) - _SETTINGS):
        raise InputError(
            f"Endpoint {name} has an unknown setting, {unknown[0]}. Known: {', '.join(sorted(_SETTINGS))}."
        )
    if not _is_web_address(table.get("base_url")):
        raise InputError(f"The base URL of endpoint {name} must look like https://host/v1 or http://host:8000/v1.")
    for setting, (kinds, least) in _NUMBERS.items():
        if setting in table and not (isinstance(table[setting], kinds) and table[setting] >= least):  # type: ignore[arg-type]
            raise InputError(f"The {setting} of endpoint {name} must be a number, at least {least}.")
    if not isinstance(table.get("models", []), list):
        raise InputError(f"The models of endpoint {name} must be a list of names.")
    numbers = {setting: table[setting] for setting in _NUMBERS if setting in table}
    models = tuple(map(str, table.get("models", [])))
    return Endpoint(
        name, table["base_url"], _key(name, table, environ), models, extra_body=_extra_body(name, table), **numbers
    )


def _extra_body(name: str, table: dict[str, Any]) -> dict[str, Any]:
    extra = table.get("extra_body", {})
    if not isinstance(extra, dict):
        raise InputError(f"The extra_body of endpoint {name} must be a table, such as {{ enable_thinking = false }}.")
    if own := sorted(_OWN_FIELDS.intersection(extra)):
        raise InputError(f"The extra_body of endpoint {name} cannot set {own[0]}, which Smellsort sets itself.")
    try:
        json.dumps(extra, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"The extra_body of endpoint {name} cannot be sent as JSON: {error}.") from None
    return extra


def _is_web_address(url: object) -> bool:
    try:
        parts = urlsplit(url if isinstance(url, str) else "")
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _key(name: str, table: dict[str, Any], environ: Mapping[str, str]) -> str:
    variable = table.get("api_key_env")
    key = (environ.get(str(variable), "") if variable else str(table.get("api_key", ""))).strip()
    # The HTTP library would refuse such a key with an error that quotes it.
    if not (key.isascii() and key.isprintable()):
        raise BadKeyError(f"The key of endpoint {name} holds a line break or a character that is not ASCII.")
    return key
