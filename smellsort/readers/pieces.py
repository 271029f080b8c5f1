"""Cutting a large file into pieces that can be read apart from each other."""

import io
from collections.abc import Iterator
from typing import IO, NamedTuple

from smellsort.errors import InputError
from smellsort.readers import json_records
from smellsort.readers.formats import ENVELOPES, FORMATS
from smellsort.readers.parquet_records import open_parquet, parquet_records
from smellsort.readers.records import Found
from smellsort.readers.walk import HEAD_BYTES, ChatReader


class Piece(NamedTuple):
    """Bytes of JSON Lines, or row groups of Parquet, which has no `first_line`."""

    format: str
    start: int
    end: int
    first_line: int | None = None


def cut_into_pieces(reader: ChatReader, stream: IO[bytes], piece_bytes: int) -> list[Piece]:
    """Empty if the file must be read whole: it is packed, a JSON array, or its chats can span records."""
    stream.seek(0)
    head = stream.read(HEAD_BYTES)
    stream.seek(0)
    is_parquet = head.startswith(b"PAR1")
    is_lines = b"\0" not in head[:4] and json_records.is_json_lines(head.decode("utf-8-sig", "replace"), ENVELOPES)
    if not (is_parquet or is_lines):
        return []
    try:
        records = parquet_records(stream, reader.keeper) if is_parquet else json_records.line_records(stream)
        known, _ = reader.recognise(records, "")
    except InputError:
        return []  # Reading it whole gives the report.
    if known is None or known.gather:
        return []
    return list((_row_groups if is_parquet else _lines)(stream, known.name, piece_bytes))


def read_piece(reader: ChatReader, stream: IO[bytes], name: str, piece: Piece) -> Iterator[Found]:
    if piece.first_line is None:
        records = parquet_records(stream, reader.keeper, piece.start, piece.end)
    else:
        stream.seek(piece.start)
        records = json_records.line_records(stream, piece.first_line, piece.end - piece.start)
    return reader.read_records(records, name, FORMATS[piece.format])


def _row_groups(stream: IO[bytes], name: str, piece_bytes: int) -> Iterator[Piece]:
    metadata = open_parquet(stream).metadata
    start = size = 0
    for end in range(1, metadata.num_row_groups + 1):
        size += metadata.row_group(end - 1).total_byte_size
        if size >= piece_bytes or end == metadata.num_row_groups:
            yield Piece(name, start, end)
            start, size = end, 0


def _lines(stream: IO[bytes], name: str, piece_bytes: int) -> Iterator[Piece]:
    total = stream.seek(0, io.SEEK_END)
    start, position, first_line, lines = stream.seek(0), 0, 1, 0
    while line := stream.readline(1 << 20):
        position += len(line)
        is_whole = line.endswith(b"\n")
        lines += is_whole
        if position == total or (is_whole and position - start >= piece_bytes):
            yield Piece(name, start, position, first_line)
            start, first_line = position, lines + 1
