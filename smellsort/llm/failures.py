"""Reads a server's error. Servers agree on little beyond the status, so the wording is read too."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from smellsort.errors import SmellsortError
from smellsort.llm.endpoints import Endpoint
from smellsort.llm.errors import (
    BadKeyError,
    CallError,
    ContextOverflowError,
    EndpointError,
    QuotaError,
    RefusalError,
)
from smellsort.masking import mask

_OVERFLOW = re.compile(
    r"context[_ ](?:length|size|window)|maximum context|prompt is too long|too many (?:input )?tokens"
    r"|input.{0,40}(?:too long|exceeds)|request too large|range of input length",
    re.I,
)
_QUOTA = re.compile(r"insufficient[_ ](?:quota|balance|credits|funds)|billing_hard_limit|credit balance", re.I)
_FILTERED = re.compile(r"content[_ ](?:filter|policy|management)|moderation|flagged", re.I)
_BAD_KEY = re.compile(r"api[_ ]key[_ ](?:not valid|invalid)|(?:invalid|incorrect)[_ ]api[_ ]key", re.I)
# DashScope words a limit on tokens a minute as a lack of quota.
_THROTTLED = re.compile(r"#token-limit|#rate-limit")
_UNKNOWN_MODEL = re.compile(
    r"model[_ ]not[_ ](?:found|exist)|(?:unknown|invalid|no such)[_ ]model|not a valid model"
    r"|model\W+\S+ (?:was |is )?(?:not found|does not exist)",
    re.I,
)
_RETRY_DELAY = re.compile(r"retryDelay\W+(\d+(?:\.\d+)?)s")
_FORMAT = re.compile(r"response_format|json_schema|json_object|grammar", re.I)


class TransientError(CallError):
    """Worth another try after a wait."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class UnreachableError(TransientError):
    pass


class RejectedError(CallError):
    """The server does not take the request as it is worded."""


def read_fault(endpoint: Endpoint, fault: object) -> SmellsortError:
    """For an error that came with the status 200, or in a batch file. Its own code then stands for the status."""
    code = str(_error_in(fault).get("code"))
    status = int(code) if re.fullmatch(r"[45]\d\d", code) else 502
    return read_failure(endpoint, status, fault, {}, how="reported a fault")


def read_failure(
    endpoint: Endpoint, status: int, body: object, headers: Mapping[str, str], how: str = ""
) -> SmellsortError:
    whole = str(body)
    said = " ".join(mask(endpoint.without_key(str(_error_in(body).get("message") or body))).split())[:300]
    where = f"Endpoint {endpoint.name}"
    if status == 402 or (_QUOTA.search(whole) and not _THROTTLED.search(whole)):
        return QuotaError(f"{where} has no quota or credit left. Add some, then run this again.")
    if status < 500 and _FILTERED.search(whole):
        return RefusalError(f"{where} filtered the request: {said}")
    if status in (401, 403) or _BAD_KEY.search(whole):
        # Its wording is left out, because servers quote a part of the key.
        problem = "did not accept the API key" if endpoint.api_key else "needs an API key, and none is set"
        return BadKeyError(f"{where} {problem} (HTTP {status}).")
    if status == 413 or _OVERFLOW.search(whole):
        return ContextOverflowError(f"The prompt is too long for the model's context: {said}")
    if status in (404, 405) or 300 <= status < 400 or _UNKNOWN_MODEL.search(whole):
        return EndpointError(f"{where} answered HTTP {status}. Check the model's name and {endpoint.address}: {said}")
    if status in (408, 409, 429) or (status >= 500 and status != 501 and not _FORMAT.search(whole)):
        return TransientError(f"{where} {how or f'answered HTTP {status}'}: {said}", _retry_after(headers, whole))
    return RejectedError(f"{where} rejected the request (HTTP {status}): {said}")


def _error_in(body: object) -> dict[str, Any]:
    """The error object, which may be wrapped in `error`, and by Gemini in a list as well."""
    if isinstance(body, list) and body:
        return _error_in(body[0])
    if isinstance(body, dict):
        return _error_in(body.get("error")) or body
    return {}


def _retry_after(headers: Mapping[str, str], body: str) -> float | None:
    if delay := _RETRY_DELAY.search(body):
        return float(delay[1])
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", value := headers.get(name, "").strip()):
            return float(value) / per_second
    try:
        moment = parsedate_to_datetime(headers.get("retry-after", ""))
    except ValueError:
        return None
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
