"""Model clients for a running job, under its cap and with its replies in the database."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any, TypeVar

from smellsort.errors import RefusedError
from smellsort.llm import Budget, CallError, Exchange, ModelClient, Reply, map_concurrently, resolve_model
from smellsort.llm.connection import Connection
from smellsort.llm.replies import FAULTS, settings_of
from workspace.endpoints.batches import connect
from workspace.endpoints.plans import configured_endpoints
from workspace.endpoints.queries import sendings
from workspace.jobs.run import JobRun
from workspace.models import Job, Project, Sending, StoredReply

Result = TypeVar("Result")
_REPLY_FIELDS = ("text", "model", "finish_reason", "prompt_tokens", "completion_tokens")


class DatabaseStore:
    """Serves a reply to any job of the project that asks the same, so a repeated command pays nothing twice."""

    def __init__(self, project: Project, sending: Sending) -> None:
        self._project, self._sending = project, sending
        # The first release stored a provider's fault as if it were a reply.
        self._served = StoredReply.objects.filter(project=project, is_retired=False).exclude(finish_reason__in=FAULTS)

    def get(self, key: str) -> Reply | None:
        row = self._served.filter(key=key).values("request", *_REPLY_FIELDS).first()
        if row is None:
            return None
        settings = settings_of(row.pop("request"))
        self._note(settings)
        return Reply(**row, settings=settings)

    def put(self, exchange: Exchange) -> None:
        fields = asdict(exchange)
        reply = fields.pop("reply")
        self._note(reply.pop("settings"))
        StoredReply.objects.create(project=self._project, sending=self._sending, **reply, **fields)

    def _note(self, settings: dict[str, Any]) -> None:
        if settings not in self._sending.settings_sent:
            self._sending.settings_sent.append(settings)
            self._sending.save(update_fields=["settings_sent"])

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

    def wait_for(self, run: JobRun, calls: Callable[[], Result]) -> Result:
        """Makes the calls on another thread, so that the job can say why it waits and can be cancelled."""
        waiting = map_concurrently(
            lambda _: calls(), [None], workers=1, on_wait=lambda: run.progress(message=self.wait_reason)
        )
        [(_, outcome)] = waiting
        if isinstance(outcome, CallError):
            raise outcome
        return outcome

    def client(self, reference: str, **options: Any) -> ModelClient:
        """`options` are those of `ModelClient`."""
        endpoint, model = resolve_model(reference, self._endpoints)
        if (endpoint.address, model) not in self._allowed:
            raise RefusedError(
                f"This job was not started for {model} at {endpoint.address}. If that has moved, start a new job."
            )
        connection = self._connections.setdefault(endpoint.name, connect(endpoint))
        return ModelClient(connection, model, store=self._store, budget=self.budget, **options)
