"""What a job would send and where, for a person to see before it starts."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.conf import settings

from smellsort.llm import Endpoint, Estimate, load_endpoints, resolve_model
from smellsort.llm.batch import NO_SERVER
from smellsort.llm.endpoints import DEFAULT
from smellsort.plurals import counted
from workspace.endpoints.batches import current_batch
from workspace.names import checked_name

MOST = 10**12


@dataclass(frozen=True, slots=True)
class Cap:
    max_calls: int | None = None
    max_tokens: int | None = None


@dataclass(frozen=True, slots=True)
class Destination:
    role: str
    model: str
    endpoint: str
    address: str
    is_local: bool


@dataclass(frozen=True, slots=True)
class SentSource:
    id: int | None
    name: str
    is_internal: bool


@dataclass(frozen=True, slots=True)
class Plan:
    what: str
    destinations: tuple[Destination, ...]
    sources: tuple[SentSource, ...]
    estimate: Estimate
    note: str = ""

    @property
    def internal_sources(self) -> list[str]:
        return [source.name for source in self.sources if source.is_internal]

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()

    def __str__(self) -> str:
        lines = [f"Sending {self.what} to:"]
        lines += [f"  {each.model} at {each.address} ({each.role})" for each in self.destinations]
        if self.internal_sources:
            lines.append(f"This includes text of internal sources: {', '.join(self.internal_sources)}.")
        lines.append(
            f"Estimate: {counted(self.estimate.calls, 'call')} and {self.estimate.tokens:,} tokens. {self.note}".strip()
        )
        return "\n".join(lines)


def configured_endpoints() -> dict[str, Endpoint]:
    endpoints = load_endpoints(settings.HOME / "endpoints.toml")
    return endpoints or ({DEFAULT: NO_SERVER} if current_batch.get() else {})


def make_plan(
    *,
    what: str,
    models: Mapping[str, str] | Iterable[tuple[str, str]],
    sources: Iterable[Any] = (),
    estimate: Estimate,
    note: str = "",
) -> Plan:
    """`models` pairs each role with a `model@endpoint`. `sources` are rows of `ingest.Source`, or `SentSource`s.

    Raises if no endpoint is configured, and connects to nothing.
    """
    pairs = models.items() if isinstance(models, Mapping) else models
    named = (
        each if isinstance(each, SentSource) else SentSource(each.pk, each.name, each.sharing != "public")
        for each in sources
    )
    ordered = tuple(sorted(set(named), key=lambda each: (each.name, each.id or 0)))
    what += " by batch file" if current_batch.get() else ""
    return Plan(what, tuple(_destination(role, reference) for role, reference in pairs), ordered, estimate, note)


def _destination(role: str, reference: str) -> Destination:
    endpoint, model = resolve_model(reference, configured_endpoints())
    return Destination(
        role, checked_name(model, "model", limit=150), endpoint.name, endpoint.address, endpoint.is_local
    )
