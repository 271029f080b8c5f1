"""One model on one endpoint: masks what it sends, keeps to a cap, stores each reply and checks structured answers."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from smellsort.encoding import storable
from smellsort.llm.answers import Answer, Bounds, read_answer, strict_schema
from smellsort.llm.budget import Budget, prompt_tokens
from smellsort.llm.concurrency import on_calling_thread
from smellsort.llm.connection import Connection
from smellsort.llm.dialect import schema_instruction
from smellsort.llm.endpoints import Endpoint, resolve_model
from smellsort.llm.errors import CutOffError, InvalidAnswerError, RefusalError
from smellsort.llm.replies import Exchange, Message, Reply, ReplyStore, assistant, user, without_reasoning
from smellsort.masking import mask
from smellsort.plurals import counted

if TYPE_CHECKING:
    from openai import OpenAI


@dataclass(frozen=True)
class ModelClient:
    """Safe to share among threads. `dataclasses.replace` gives a variant on the same connection, store and budget.

    Equal requests share a stored reply unless their `scope` differs. `on_reply` hears of each reply, stored or paid.
    """

    connection: Connection
    model: str
    store: ReplyStore | None = None
    budget: Budget = field(default_factory=Budget)
    purpose: str = ""
    scope: str = ""
    temperature: float | None = 0.0
    seed: int | None = None
    max_tokens: int | None = None
    attempts: int = 3
    masks: bool = True
    on_reply: Callable[[Reply], object] | None = None

    @classmethod
    def connect(cls, reference: str, endpoints: dict[str, Endpoint] | None = None, **options: Any) -> "ModelClient":
        """A client for `model` or `model@endpoint`. Nothing is sent until the first call."""
        endpoint, model = resolve_model(reference, endpoints)
        return cls(Connection(endpoint), model, **options)

    @classmethod
    def around(cls, sdk: "OpenAI", model: str, **options: Any) -> "ModelClient":
        """A client on the caller's own `openai.OpenAI`, with its address, key, headers and time-out."""
        endpoint = Endpoint("own", str(sdk.base_url), sdk.api_key, retries=sdk.max_retries)
        return cls(Connection(endpoint, sdk.with_options(max_retries=0)), model, **options)

    @property
    def endpoint(self) -> Endpoint:
        return self.connection.endpoint

    def chat(self, messages: Sequence[Message]) -> Reply:
        """A free-text reply. One that was cut off is returned, and says so."""
        return self._call(self._request(messages, self.max_tokens))[1]

    def ask(
        self,
        messages: Sequence[Message],
        shape: type[Answer],
        *,
        check: Callable[[Answer], object] | None = None,
        bounds: Bounds | None = None,
    ) -> Answer:
        """An answer that fits a pydantic model and passes `check`, which raises `ValueError` to turn one down.

        The model is told what was wrong and asked again. After a cut-off it gets twice the room.
        """
        schema, limit, keys = strict_schema(shape, bounds), self.max_tokens, []
        correction: list[Message] = []
        failure: CutOffError | InvalidAnswerError = InvalidAnswerError("No attempt was allowed.")
        for attempt in range(self.attempts):
            key, reply = self._call(self._request([*messages, *correction], limit) | {"schema": schema}, attempt)
            keys.append(key)
            if reply.is_cut_off:
                failure = CutOffError(f"The answer of {self.model} was cut off at {reply.completion_tokens} tokens.")
                limit = limit and 2 * limit
                continue
            answer = None
            try:
                answer = read_answer(reply.text, shape)
                if check:
                    check(answer)
            except ValueError as fault:
                if answer is None:
                    self.connection.repeat_schema(self.model)
                tries = counted(self.attempts, "try", "tries")
                failure = InvalidAnswerError(f"{self.model} gave no valid answer in {tries}: {fault}")
                complaint = f"That answer cannot be used: {fault}\n{schema_instruction(schema)}"
                correction = [assistant(reply.text or "(nothing)"), user(complaint)]
            else:
                return answer
        if store := self.store:
            on_calling_thread(lambda: store.retire(keys))
        raise failure

    def _request(self, messages: Sequence[Message], limit: int | None) -> dict[str, Any]:
        texts = (storable(mask(message["content"]) if self.masks else message["content"]) for message in messages)
        sent = [{"role": message["role"], "content": text} for message, text in zip(messages, texts, strict=True)]
        settings = {"temperature": self.temperature, "seed": self.seed, "max_tokens": limit}
        return {"model": self.model, "messages": sent, **settings}

    def _call(self, request: dict[str, Any], attempt: int = 0) -> tuple[str, Reply]:
        asked = request | dict(self.endpoint.extra_body)
        identity = json.dumps([self.endpoint.address, self.scope, attempt, asked], sort_keys=True)
        key, store = hashlib.sha256(identity.encode()).hexdigest(), self.store
        reply = (on_calling_thread(lambda: store.get(key)) if store else None) or self._call_model(key, request)
        if self.on_reply:
            self.on_reply(reply)
        if reply.is_refusal:
            raise RefusalError(f"{self.model} refused to answer. {reply.text[:200]}".strip())
        return key, replace(reply, text=without_reasoning(reply.text))

    def _call_model(self, key: str, request: dict[str, Any]) -> Reply:
        with self.budget.reserve(prompt_tokens(request["messages"])):
            body, reply = self.connection.send(request)
            self.budget.spend(reply.tokens)
        if store := self.store:
            on_calling_thread(lambda: store.put(Exchange(key, self.endpoint.name, self.purpose, body, reply)))
        return reply
