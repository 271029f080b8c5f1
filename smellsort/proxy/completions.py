"""One chat completion, with InCE's steps around it. Whatever fails in them, the request goes through."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from smellsort.chat import Conversation
from smellsort.errors import SmellsortError
from smellsort.ince.options import Options
from smellsort.ince.steps import Response, Steps
from smellsort.llm import Endpoint, InvalidAnswerError, Message, ModelClient, resolve_model
from smellsort.llm.connection import Connection
from smellsort.llm.endpoints import DEFAULT
from smellsort.proxy import upstream
from smellsort.proxy.history import History, history_of
from smellsort.proxy.readings import Readings, digest, turn_keys
from smellsort.proxy.upstream import Answer

logger = logging.getLogger("smellsort.proxy")

# It is given the chat after each reply, and how that reply came about.
Recorder = Callable[[Conversation, Response], None]
# A person is waiting, so a failing agent is not given long.
_AGENT_RETRIES = 1


class Proxy:
    """`agent` is the model for InCE's own calls. By default it is the one that each request names."""

    def __init__(
        self,
        endpoints: Mapping[str, Endpoint],
        *,
        agent: str = "",
        options: Options | None = None,
        recorder: Recorder | None = None,
    ) -> None:
        self._endpoints, self._options, self.recorder = endpoints, options or Options(), recorder
        self._agent = resolve_model(agent, endpoints) if agent else None
        self.connections = {
            name: Connection(replace(endpoint, retries=min(endpoint.retries, _AGENT_RETRIES)))
            for name, endpoint in endpoints.items()
        }
        self.default = next(iter(endpoints)) if len(endpoints) == 1 else DEFAULT
        self._readings = Readings()

    def complete(self, request: dict[str, Any]) -> tuple[Answer, Callable[[], None]]:
        """The answer, and what to call once its body has been read."""
        # Some models have an @ in their own name.
        names_endpoint = request["model"].rpartition("@")[2] in self._endpoints and "@" in request["model"]
        endpoint, model = resolve_model(request["model"] + f"@{self.default}" * (not names_endpoint), self._endpoints)
        body, connection, history = request | {"model": model}, self.connections[endpoint.name], None
        with _forgiven("reading the request"):
            history = history_of(body)
        if history is None:
            return upstream.complete(connection, body), lambda: None
        steps = self._steps(endpoint, model)
        response = self._read(steps, history)
        answer = self._ask(steps, response, history, body) or self._answer(steps, response, history, connection, body)
        return answer, lambda: self._finish(body, answer, response)

    def _steps(self, upstream_endpoint: Endpoint, model: str) -> Steps:
        endpoint, model = self._agent or (upstream_endpoint, model)
        # Masking would hide nothing from an endpoint that gets the whole chat anyway.
        masks = endpoint.name != upstream_endpoint.name
        return Steps(ModelClient(self.connections[endpoint.name], model, masks=masks), self._options)

    def _read(self, steps: Steps, history: History) -> Response:
        keys = turn_keys(history.chat.turns)
        failure_key = digest(keys[-1], "failed")
        if history.is_mid_turn and not self._readings.get(keys[-1]) and (failed := self._readings.get(failure_key)):
            return failed
        failures: list[str] = []
        with _forgiven("extract and audit", failures):
            return self._readings.read(steps, history)
        # The message stays unread, so the next turn catches up on it.
        return self._readings.put(failure_key, Response(self._readings.last_known(keys)[1], skipped=failures))

    def _ask(self, steps: Steps, response: Response, history: History, body: dict[str, Any]) -> Answer | None:
        """An assistant that has tools can look things up, and a user who has just been asked gets code."""
        turns, question = history.chat.turns, steps.question(response)
        if not question or history.uses_tools or not _wants_one_text(history, body):
            return None
        keys = turn_keys(turns)
        if (
            len(turns) > 1
            and (last := self._readings.get(keys[-2]))
            and steps.question(last) == turns[-2].reply.strip()
        ):
            return None
        response.is_question = True
        return upstream.of_text(question, body, keys[-1])

    def _answer(
        self, steps: Steps, response: Response, history: History, connection: Connection, body: dict[str, Any]
    ) -> Answer:
        messages = list(body["messages"])
        messages[history.typed_at] = _with_notes(messages[history.typed_at], steps.briefed(response, ""))
        draft = upstream.complete(connection, body | {"messages": messages})
        if draft.status != 200 or not (self._options.review or self._options.rules):
            return draft
        # After tool calls the work is in the files, and a closing message cannot be held to the checklist.
        if not _wants_one_text(history, body) or (history.uses_tools and not body.get("tools")):
            return draft
        draft.hold()
        if draft.calls or not draft.is_reply:
            return draft

        def redraft(request: list[Message]) -> Answer:
            repaired = upstream.complete(connection, body | {"messages": [*messages, *request]})
            repaired.hold()
            if repaired.calls or not repaired.is_reply:
                raise InvalidAnswerError(f"The model gave no new text (HTTP {repaired.status}).")
            return repaired

        with _forgiven("review and repair", response.skipped):
            return steps.improve(response, history.chat.turns, draft, redraft)
        return draft

    def _finish(self, body: dict[str, Any], answer: Answer, response: Response) -> None:
        history = None
        with _forgiven("reading the reply"):
            history = history_of(body, answer.message) if answer.is_reply else None
        if history is None:
            logger.warning("%s gave no reply (HTTP %s).", body["model"], answer.status)
            return
        chat = replace(history.chat, id=_chat_id(history.chat))
        _log(chat, response)
        if self.recorder:
            with _forgiven("recording"):
                self.recorder(chat, response)


@contextmanager
def _forgiven(step: str, failures: list[str] | None = None) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        is_expected = isinstance(error, SmellsortError | ConnectionError)
        reason = str(error) if is_expected else f"An unexpected {type(error).__name__}."
        logger.warning("InCE's step “%s” failed, and the request goes on. %s", step, reason, exc_info=not is_expected)
        if failures is not None:
            failures.append(f"{step}: {reason}")


def _wants_one_text(history: History, body: dict[str, Any]) -> bool:
    is_structured = (body.get("response_format") or {}).get("type", "text") != "text"
    return not (history.is_mid_turn or is_structured or (body.get("n") or 1) != 1)


def _with_notes(message: dict[str, Any], notes: str) -> dict[str, Any]:
    if not notes:
        return message
    if isinstance(message["content"], list):
        return message | {"content": [*message["content"], {"type": "text", "text": notes.strip()}]}
    return message | {"content": f"{message['content']}{notes}"}


def _chat_id(chat: Conversation) -> str:
    """From the first prompt and the first thing that the model did, which stay as the chat grows."""
    first = chat.turns[0]
    call = next((step for step in first.steps if step.kind == "call"), None)
    opening = (call.call_id or call.content) if call else first.reply.strip().partition("\n\n")[0]
    return f"proxy-{digest(first.prompt, opening)[:20]}"


def _log(chat: Conversation, response: Response) -> None:
    counts = (len(response.pool.active), len(response.found), response.repairs)
    logger.info("%s, turn %s: constraints %s, problems %s, repairs %s.", chat.id, len(chat.turns), *counts)
    for step in response.skipped:
        logger.warning("InCE skipped a step. %s", step)
    if response.dropped:
        logger.warning(
            "Statements left out of the pool, as their quotes are not in the chat: %s.", len(response.dropped)
        )
