"""The wire to one endpoint: how many calls at once, how long to wait, and when to try again."""

import json
import threading
import time
from typing import TYPE_CHECKING, Any

from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception_type,
    stop_after_attempt,
    wait_exponential,
    wait_random,
)

from smellsort.encoding import storable
from smellsort.llm.budget import estimate_tokens, prompt_tokens
from smellsort.llm.concurrency import pause
from smellsort.llm.dialect import Dialect
from smellsort.llm.endpoints import Endpoint
from smellsort.llm.errors import CallError, EndpointError
from smellsort.llm.failures import RejectedError, TransientError, UnreachableError, read_failure
from smellsort.llm.replies import Reply

if TYPE_CHECKING:
    from openai import OpenAI

FIRST_WAIT = 0.5
LONGEST_BACKOFF = 30.0
LONGEST_RETRY_AFTER = 600.0
FAILURES_BEFORE_STOPPING = 12
SLOW_SECONDS = 5


class Connection:
    """Share one among the clients of an endpoint, so that its limit on concurrent calls holds for them together."""

    def __init__(self, endpoint: Endpoint, sdk: "OpenAI | None" = None) -> None:
        self.endpoint = endpoint
        self._sdk = sdk
        self._lock = threading.Lock()
        self._slots = threading.BoundedSemaphore(endpoint.concurrency)
        self._dialects: dict[str, Dialect] = {}
        self._quiet_until = 0.0
        self._failures_in_a_row = 0
        self._has_answered = False
        self._sent_at: dict[int, float] = {}  # Of the calls under way, by thread.
        self._trouble = ""

    @property
    def wait_reason(self) -> str:
        """Why calls are held up, for a person who watches. Empty if they are not."""
        now = time.monotonic()
        if self._quiet_until > now:
            return f"Endpoint {self.endpoint.name} asked for a pause: {self._quiet_until - now:.0f} s to go."
        waited = now - min(self._sent_at.copy().values(), default=now)
        if waited >= SLOW_SECONDS:
            limit = self.endpoint.timeout
            return f"Waiting for endpoint {self.endpoint.name} to answer: {waited:.0f} s of at most {limit:g}."
        return self._trouble and f"Trying again. {self._trouble}"

    def send(self, request: dict[str, Any]) -> tuple[dict[str, Any], Reply]:
        """The body that the server took, and its reply."""
        dialect = known = self._dialects.get(request["model"], Dialect())
        while True:
            body = dialect.word(request)
            try:
                reply = self._send_patiently(body)
            except RejectedError as error:
                if (plainer := dialect.plainer(body, str(error))) is None:
                    raise
                dialect = plainer
            else:
                if dialect != known:
                    self._dialects[request["model"]] = dialect
                return body, reply

    def _send_patiently(self, body: dict[str, Any]) -> Reply:
        retrying = Retrying(
            retry=retry_if_exception_type(TransientError),
            stop=stop_after_attempt(self.endpoint.retries + 1),
            wait=self._wait,
            sleep=pause,
            reraise=True,
        )
        try:
            reply = retrying(self._send_in_turn, body)
        except TransientError as error:
            raise self._give_up(error) from None
        finally:
            self._trouble = ""
        self._failures_in_a_row, self._has_answered = 0, True
        return reply

    def _send_in_turn(self, body: dict[str, Any]) -> Reply:
        with self._slots:
            pause(self._quiet_until - time.monotonic())
            self._sent_at[threading.get_ident()] = time.monotonic()
            try:
                return self._post(body)
            finally:
                del self._sent_at[threading.get_ident()]

    def _wait(self, state: RetryCallState) -> float:
        error = state.outcome and state.outcome.exception()
        self._trouble = str(error)
        if not isinstance(error, TransientError) or error.retry_after is None:
            return (wait_exponential(FIRST_WAIT, max=LONGEST_BACKOFF) + wait_random(0, FIRST_WAIT / 2))(state)
        if error.retry_after > LONGEST_RETRY_AFTER:
            raise EndpointError(f"{error} It asks for a wait of {error.retry_after / 60:.0f} minutes.") from None
        # The wait is asked of this key, so every thread keeps it.
        self._quiet_until = max(self._quiet_until, time.monotonic() + error.retry_after)
        return 0

    def _give_up(self, error: TransientError) -> CallError | EndpointError:
        self._failures_in_a_row += 1
        if isinstance(error, UnreachableError) and not self._has_answered:
            return EndpointError(str(error))
        if self._failures_in_a_row >= FAILURES_BEFORE_STOPPING:
            return EndpointError(f"Stopped after {FAILURES_BEFORE_STOPPING} calls in a row failed. {error}")
        return CallError(str(error))

    def _post(self, body: dict[str, Any]) -> Reply:
        import openai

        where = f"Endpoint {self.endpoint.name} at {self.endpoint.address}"
        try:
            response = self._client().chat.completions.with_raw_response.create(**body)
        except openai.APIStatusError as error:
            raise read_failure(self.endpoint, error.status_code, error.body, error.response.headers) from None
        except openai.APITimeoutError:
            raise TransientError(f"{where} gave no answer within {self.endpoint.timeout:g} seconds.") from None
        except openai.APIConnectionError as error:
            if type(error.__cause__).__name__ == "ConnectError":
                raise UnreachableError(f"{where} cannot be reached.") from None
            raise TransientError(f"{where} dropped the connection.") from None
        try:
            return self._read_reply(json.loads(response.content), body)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise TransientError(f"{where} answered with something that is not a chat completion.") from None

    def _read_reply(self, completion: dict[str, Any], body: dict[str, Any]) -> Reply:
        choice, usage = completion["choices"][0], completion.get("usage") or {}
        refusal, content = choice["message"].get("refusal"), choice["message"].get("content") or ""
        if isinstance(content, list):
            content = "".join(part.get("text", "") for part in content)
        text = self._safe(refusal or content)
        return Reply(
            text=text,
            model=self._safe(str(completion.get("model") or body["model"])),
            finish_reason="refusal" if refusal else self._safe(str(choice.get("finish_reason") or "stop")),
            prompt_tokens=int(usage.get("prompt_tokens") or prompt_tokens(body["messages"])),
            completion_tokens=int(usage.get("completion_tokens") or estimate_tokens(text)),
        )

    def _safe(self, text: str) -> str:
        return self.endpoint.without_key(storable(text))

    def _client(self) -> "OpenAI":
        import openai

        with self._lock:
            if self._sdk is None:
                self._sdk = openai.OpenAI(
                    base_url=self.endpoint.base_url,
                    # Without a key the package would send OPENAI_API_KEY, which belongs to another endpoint.
                    api_key=self.endpoint.api_key or "none",
                    timeout=self.endpoint.timeout,
                    max_retries=0,
                    # A redirect would take the text to a place that nobody was shown.
                    http_client=openai.DefaultHttpxClient(follow_redirects=False),
                )
            return self._sdk
