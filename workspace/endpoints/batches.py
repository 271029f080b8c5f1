"""`--batch-out` and `--batch-in`: while a command has them, its model clients use files in place of a server."""

from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from smellsort.errors import InputError
from smellsort.llm import Endpoint
from smellsort.llm.batch import Batch, BatchConnection
from smellsort.llm.connection import Connection
from smellsort.plurals import counted
from workspace.command import usage_error

_OPENAI_MAX_REQUESTS = 50_000
_OPENAI_MAX_BYTES = 200_000_000

# A command runs its own job, on its own thread.
current_batch: ContextVar[Batch | None] = ContextVar("current_batch", default=None)


def add_batch_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--batch-out", type=Path, metavar="FILE", help="write the unanswered requests as an OpenAI batch; send nothing"
    )
    parser.add_argument(
        "--batch-in", type=Path, action="append", default=[], metavar="FILE", help="a batch's results; can be repeated"
    )


def connect(endpoint: Endpoint) -> Connection:
    batch = current_batch.get()
    return BatchConnection(endpoint, batch) if batch else Connection(endpoint)


def requests_written() -> int:
    batch = current_batch.get()
    return len(batch.written) if batch else 0


@contextmanager
def batch_files(options: dict[str, Any], *, uses_model: bool, warn: Callable[[str], None]) -> Iterator[None]:
    """The file of requests is put in place only if the block succeeds."""
    out, results = options["batch_out"], options["batch_in"]
    if not (out or results):
        yield
        return
    _check(options, uses_model)
    with ExitStack() as stack:
        requests = None
        if out:
            draft = Path(stack.enter_context(TemporaryDirectory(dir=out.parent))) / out.name
            requests = stack.enter_context(draft.open("w", encoding="utf-8", newline="\n"))
        batch = Batch(results, requests)
        stack.callback(current_batch.reset, current_batch.set(batch))
        yield
        if unused := len(batch.results.keys() - batch.used):
            warn(f"Results that were read before, or are for other chats, rules or models: {unused:,}.")
        if requests:
            requests.close()
            warn(_written(draft.replace(out), len(batch.written)))


def _check(options: dict[str, Any], uses_model: bool) -> None:
    out = options["batch_out"]
    if not uses_model:
        raise usage_error("--batch-out and --batch-in are for work that asks a model. Name one with --model.")
    if options["max_calls"] or options["max_tokens"]:
        raise usage_error("A cap does not apply to batch files, since nothing is sent.")
    if out and (out.is_dir() or not out.parent.is_dir()):
        raise InputError(f"The requests cannot be saved as {out}: name a file in a folder that exists.")
    if out and out.resolve() in {path.resolve() for path in [*options["batch_in"], *options.get("files", [])]}:
        raise InputError(f"The requests would overwrite {out}, which this command reads. Name another file.")


def _written(path: Path, requests: int) -> str:
    if not requests:
        return f"No request is left, so {path} is empty."
    note = f"Wrote {counted(requests, 'request')} to {path}. Run the batch, and repeat this command with --batch-in."
    if requests > _OPENAI_MAX_REQUESTS or path.stat().st_size > _OPENAI_MAX_BYTES:
        note += " OpenAI takes 50,000 requests and 200 MB in one batch, so cut the file between lines."
    return note
