"""The wire to one endpoint: how many calls at once, how long to wait, and when to try again."""

import json
import threading
import time
from dataclasses import replace
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlsplit

from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception_type,
    stop_after_attempt,
    wait_exponential,
    wait_random,
)

from smellsort.llm.completions import not_a_completion, read_completion
from smellsort.llm.concurrency import pause
from smellsort.llm.dialect import Dialect
from smellsort.llm.endpoints import Endpoint
from smellsort.llm.errors import CallError, EndpointError
from smellsort.llm.failures import RejectedError, TransientError, UnreachableError, read_failure
from smellsort.llm.replies import Reply
from smellsort.llm.truncation import TruncationWatch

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
        self._truncation = TruncationWatch()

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
        dialect = known = self._dialect(request["model"])
        while True:
            body = dialect.word(request) | dict(self.endpoint.extra_body)
            try:
                reply = self._send_patiently(body)
            except RejectedError as error:
                if (plainer := dialect.plainer(body, str(error))) is None:
                    raise self._give_up(error) from None
                dialect = plainer
            else:
                if dialect != known:
                    self._dialects[request["model"]] = dialect
                return body, reply

    def repeat_schema(self, model: str) -> None:
        """From now on the prompt gives the schema too, since an answer has shown that the server ignores it."""
        self._dialects[model] = replace(self._dialect(model), repeats_schema=True)

    def _dialect(self, model: str) -> Dialect:
        ignores_format = urlsplit(self.endpoint.base_url).hostname == "api.anthropic.com"
        return self._dialects.get(model, Dialect(repeats_schema=ignores_format))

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

    def _give_up(self, error: CallError) -> CallError | EndpointError:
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
            response = self.sdk.chat.completions.with_raw_response.create(
                model=body["model"], messages=body["messages"], extra_body=body
            )
        except openai.APIStatusError as error:
            raise read_failure(self.endpoint, error.status_code, error.body, error.response.headers) from None
        except openai.APITimeoutError:
            raise TransientError(f"{where} gave no answer within {self.endpoint.timeout:g} seconds.") from None
        except openai.APIConnectionError as error:
            if type(error.__cause__).__name__ == "ConnectError":
                raise UnreachableError(f"{where} cannot be reached.") from None
            raise TransientError(f"{where} dropped the connection.") from None
        try:
            completion = json.loads(response.content)
        except ValueError:
            raise not_a_completion(self.endpoint) from None
        reply = read_completion(self.endpoint, completion, body)
        self._truncation.check(body, completion)
        return reply

    @property
    def sdk(self) -> "OpenAI":
        import openai

        with self._lock:
            if self._sdk is None:
                # The package would put the path after a query, such as Azure's `?api-version=`.
                base_url, _, query = self.endpoint.base_url.partition("?")
                self._sdk = openai.OpenAI(
                    base_url=base_url,
                    default_query=dict(parse_qsl(query)),
                    # Without a key the package would send OPENAI_API_KEY, which belongs to another endpoint.
                    api_key=self.endpoint.api_key or "none",
                    timeout=self.endpoint.timeout,
                    max_retries=0,
                    # A redirect would take the text to a place that nobody was shown.
                    http_client=openai.DefaultHttpxClient(follow_redirects=False),
                )
            return self._sdk
