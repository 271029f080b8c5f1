"""Model clients for a running job, under its cap and with its replies in the database."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from smellsort.errors import RefusedError
from smellsort.llm import Budget, Exchange, ModelClient, Reply, resolve_model
from smellsort.llm.connection import Connection
from workspace.endpoints.plans import configured_endpoints
from workspace.endpoints.queries import sendings
from workspace.models import Job, Project, Sending, StoredReply

_REPLY_FIELDS = ("text", "model", "finish_reason", "prompt_tokens", "completion_tokens")


class DatabaseStore:
    """Serves a reply to any job of the project that asks the same, so a repeated command pays nothing twice."""

    def __init__(self, project: Project, sending: Sending) -> None:
        self._project, self._sending = project, sending
        self._served = StoredReply.objects.filter(project=project, is_retired=False)

    def get(self, key: str) -> Reply | None:
        row = self._served.filter(key=key).values(*_REPLY_FIELDS).first()
        return Reply(**row) if row else None

    def put(self, exchange: Exchange) -> None:
        fields = asdict(exchange)
        StoredReply.objects.create(project=self._project, sending=self._sending, **fields.pop("reply"), **fields)

    def retire(self, keys: Sequence[str]) -> None:
        self._served.filter(key__in=keys).update(is_retired=True)


class JobModels:
    """The cap is kept within this process, so a job that calls a model does not fan out."""

    def __init__(self, job: Job) -> None:
        sending: Any = sendings(job.project).get(job=job)
        self._allowed = {(each["address"], each["model"]) for each in sending.destinations}
        self._endpoints = configured_endpoints()
        self._connections: dict[str, Connection] = {}
        self._store = DatabaseStore(job.project, sending)
        self.budget = Budget(
            max_calls=sending.max_calls, max_tokens=sending.max_tokens, calls=sending.calls, tokens=sending.tokens
        )

    @property
    def wait_reason(self) -> str:
        return next(filter(None, (each.wait_reason for each in self._connections.values())), "")

    def client(self, reference: str, **options: Any) -> ModelClient:
        """`options` are those of `ModelClient`."""
        endpoint, model = resolve_model(reference, self._endpoints)
        if (endpoint.address, model) not in self._allowed:
            raise RefusedError(
                f"This job was not started for {model} at {endpoint.address}. If that has moved, start a new job."
            )
        connection = self._connections.setdefault(endpoint.name, Connection(endpoint))
        return ModelClient(connection, model, store=self._store, budget=self.budget, **options)
