"""Files in OpenAI's Batch format in place of a server. `vllm run-batch` reads and writes the same."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from smellsort.encoding import text_of
from smellsort.errors import InputError
from smellsort.files import file_content
from smellsort.llm.completions import read_completion
from smellsort.llm.connection import Connection
from smellsort.llm.endpoints import Endpoint
from smellsort.llm.errors import CallError
from smellsort.llm.failures import TransientError, read_failure, read_fault
from smellsort.llm.replies import Reply

NO_SERVER = Endpoint("batch", "")
PENDING = "Its request waits in the batch file."
_UNANSWERED = "The results have no answer to its request. --batch-out writes the requests that are left."


class Batch:
    """The results of earlier batches, and the file that takes the requests which they do not answer."""

    def __init__(self, results: Iterable[Path] = (), requests: IO[str] | None = None) -> None:
        self._requests = requests
        self.results: dict[str, dict[str, Any]] = {}
        for path in results:
            for result in _read_results(path):
                if not _succeeded(self.results.get(result["custom_id"], {})):
                    self.results[result["custom_id"]] = result
        self.used: set[str] = set()
        self.written: set[str] = set()

    def answer(self, endpoint: Endpoint, body: dict[str, Any]) -> Reply:
        # The id is a digest of the request, so a result can never be taken for the answer to another.
        request_id = hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()
        reason = _UNANSWERED
        if request_id in self.results:
            self.used.add(request_id)
            try:
                return _reply(endpoint, self.results[request_id], body)
            except TransientError as error:
                reason = str(error)
        if self._requests is None:
            raise CallError(reason)
        if request_id not in self.written:
            self.written.add(request_id)
            line = {"custom_id": request_id, "method": "POST", "url": "/v1/chat/completions", "body": body}
            self._requests.write(json.dumps(line, ensure_ascii=False) + "\n")
        raise CallError(PENDING)


class BatchConnection(Connection):
    """It sends nothing. One request is made at a time, so the same input gives the same file."""

    def __init__(self, endpoint: Endpoint, batch: Batch) -> None:
        super().__init__(replace(endpoint, concurrency=1))
        self._batch = batch

    def send(self, request: dict[str, Any]) -> tuple[dict[str, Any], Reply]:
        # A wording that one result taught would change the ids of the requests that the other results answer.
        self._dialects.clear()
        return super().send(request)

    def _post(self, body: dict[str, Any]) -> Reply:
        return self._batch.answer(self.endpoint, body)


def _succeeded(result: dict[str, Any]) -> bool:
    return (
        bool(result.get("response")) and not result.get("error") and result["response"].get("status_code", 200) == 200
    )


def _reply(endpoint: Endpoint, result: dict[str, Any], body: dict[str, Any]) -> Reply:
    if _succeeded(result):
        return read_completion(endpoint, result["response"].get("body"), body)
    response = result.get("response") or {}
    fault = result.get("error") or response.get("body")
    if isinstance(status := response.get("status_code"), int) and status != 200:
        raise read_failure(endpoint, status, fault, {})
    raise read_fault(endpoint, fault)


def _read_results(path: Path) -> Iterator[dict[str, Any]]:
    lines = [(number, line) for number, line in enumerate(text_of(file_content(path)).split("\n"), 1) if line.strip()]
    if not lines:
        raise InputError(f"{path} holds no results.")
    for number, line in lines:
        try:
            result = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}, line {number} is not valid JSON: {error}") from None
        if not (isinstance(result, dict) and isinstance(result.get("custom_id"), str)):
            raise InputError(f"{path}, line {number} is no result of a batch: it has no custom_id.")
        if not (isinstance(result.get("response"), dict) or (result.get("error") and not result.get("response"))):
            raise InputError(f"{path}, line {number} has no response. Give the batch's results, not its requests.")
        yield result
