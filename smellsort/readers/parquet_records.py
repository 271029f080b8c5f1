"""The rows of a Parquet file, a few at a time."""

from collections.abc import Iterator
from typing import IO, Any

from smellsort.errors import InputError
from smellsort.readers.metadata import Keeper
from smellsort.readers.records import Record, Skip

_BATCH_ROWS = 200
# Stored only if asked for, and most of the time that reading WildChat would take.
_UNWANTED = {"openai_moderation", "detoxify_moderation", "hashed_ip", "header", "state", "country"}


def open_parquet(stream: IO[bytes]) -> Any:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        return pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(f"The Parquet file is cut off or damaged. Download it again. ({error})") from error


def parquet_records(
    stream: IO[bytes], keeper: Keeper, start: int = 0, end: int | None = None
) -> Iterator[Record | Skip]:
    """The rows of the row groups from `start` up to `end`."""
    import pyarrow as pa

    file = open_parquet(stream)
    unwanted = () if keeper.is_preview else _UNWANTED.difference(name.lower() for name in keeper.keep)
    columns = [name for name in file.schema_arrow.names if name not in unwanted]
    sizes = [file.metadata.row_group(group).num_rows for group in range(file.num_row_groups)]
    for group in range(start, len(sizes) if end is None else end):
        number = sum(sizes[:group])
        try:
            for batch in file.iter_batches(_BATCH_ROWS, row_groups=[group], columns=columns, use_threads=False):
                yield from _rows(batch, number + 1)
                number += len(batch)
        except (pa.ArrowException, OSError) as error:
            yield Skip(f"rows {number + 1} to {sum(sizes[: group + 1])}", f"The Parquet data is damaged ({error}).")


def _rows(batch: Any, first: int) -> Iterator[Record | Skip]:
    try:
        rows = batch.to_pylist()
    except (ValueError, OverflowError) as error:
        if len(batch) == 1:
            yield Skip(f"row {first}", f"A value of the row cannot be read ({error}).")
        else:
            for offset in range(len(batch)):
                yield from _rows(batch.slice(offset, 1), first + offset)
    else:
        yield from (Record(f"row {number}", row) for number, row in enumerate(rows, first))
