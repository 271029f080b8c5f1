"""The files inside gzip, Zstandard and zip archives, unpacked as they are read and within limits."""

import gzip
import io
import lzma
import struct
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from smellsort.errors import InputError
from smellsort.readers import limits

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_DAMAGE = (EOFError, zstd.ZstdError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
_LOCAL_HEADER = struct.Struct("<4s2xHH8xI4xHH")
_BLOCK = 1 << 16


class ExpansionError(InputError):
    pass


class Budget:
    """How many more bytes the archives within one file may expand to."""

    def __init__(self, file_size: int) -> None:
        self.left = limits.EXPANSION_ALLOWANCE_BYTES + file_size * limits.MAX_EXPANSION_RATIO

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise ExpansionError(
                f"The archive expands to more than {limits.MAX_EXPANSION_RATIO} times its size, or to millions of "
                "nearly empty lines. "
                "If you trust it, unpack it and import its files."
            )


class Unpacked(io.RawIOBase):
    """A packed file's bytes. Damage ends the stream and is noted, so that what came before it is still read."""

    def __init__(self, packed: Any, budget: Budget, location: zipfile.Path | None = None) -> None:
        self.packed, self.budget, self.location, self.damage = packed, budget, location, ""
        self._position = self._furthest = 0
        self._has_failed = False

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = self.packed.seek(offset, whence)
        self._has_failed = False
        return self._position

    def readinto(self, buffer: Any) -> int:
        try:
            data = b"" if self._has_failed else self.packed.read1(len(buffer))
        except _DAMAGE as error:
            self.damage = limits.CUT_OFF if isinstance(error, EOFError) else f"The archive is damaged here ({error})."
            data, self._has_failed = b"", True
        self._position += len(data)
        if self._position > self._furthest:
            self.budget.spend(self._position - self._furthest + limits.BYTES_A_LINE * data.count(b"\n"))
        self._furthest = max(self._furthest, self._position)
        buffer[: len(data)] = data
        return len(data)


def gunzip(stream: IO[bytes], budget: Budget) -> Unpacked:
    return Unpacked(gzip.GzipFile(fileobj=stream, mode="rb"), budget)


def unzstd(stream: IO[bytes], budget: Budget) -> Unpacked:
    return Unpacked(zstd.ZstdFile(stream), budget)


def is_workbook(stream: IO[bytes]) -> bool:
    archive = _open_zip(stream)
    return archive is not None and "xl/workbook.xml" in archive.namelist()


def zip_members(stream: IO[bytes], budget: Budget) -> Iterator[tuple[str, Unpacked | InputError]]:
    """Each file's name with its content, or with the reason why that cannot be opened."""
    archive = _open_zip(stream)
    if archive is None:
        yield from _salvage(stream, budget)
        return
    members = sorted((member for member in archive.infolist() if member.file_size), key=lambda member: member.filename)
    if len(members) > limits.MAX_ARCHIVE_MEMBERS:
        raise InputError(f"The archive holds more than {limits.MAX_ARCHIVE_MEMBERS:,} files.")
    Budget(stream.seek(0, io.SEEK_END)).spend(sum(member.file_size for member in members))
    archive.filename = "archive.zip"  # zipfile.Path needs a name, and a stream may have none.
    root = zipfile.Path(archive)
    for member in members:
        if member.flag_bits & 1:
            raise InputError("The archive is protected by a password. Unpack it and import its files.")
        try:
            packed = archive.open(member)
        except (*_DAMAGE, NotImplementedError, ValueError) as error:
            yield member.filename, InputError(f"It cannot be unpacked ({error}). Unpack the archive and import that.")
        else:
            with packed:
                yield member.filename, Unpacked(packed, budget, root / member.filename)


@contextmanager
def on_disk(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """Zip and Parquet are read from their end, which a packed stream reaches only by unpacking all of it again."""
    if not isinstance(getattr(stream, "raw", None), Unpacked):
        yield stream
        return
    with tempfile.TemporaryFile() as copy:
        copy.writelines(iter(lambda: stream.read(_BLOCK), b""))
        copy.seek(0)
        yield copy


def _open_zip(stream: IO[bytes]) -> zipfile.ZipFile | None:
    try:
        return zipfile.ZipFile(stream)
    except (*_DAMAGE, NotImplementedError, ValueError):
        return None


def _salvage(stream: IO[bytes], budget: Budget) -> Iterator[tuple[str, Unpacked | InputError]]:
    """A zip that is cut off has lost its directory, but each file still has a header of its own."""
    stream.seek(0)
    while len(header := stream.read(_LOCAL_HEADER.size)) == _LOCAL_HEADER.size:
        signature, flags, method, size, name_size, extra_size = _LOCAL_HEADER.unpack(header)
        if signature != b"PK\x03\x04" or flags & 1 or method not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            break
        name = stream.read(name_size + extra_size)[:name_size].decode("utf-8", "replace")
        with tempfile.TemporaryFile() as copy:
            blocks = _inflate(stream) if method == zipfile.ZIP_DEFLATED else _stored(stream, size)
            for block in blocks:
                budget.spend(copy.write(block))
            copy.seek(0)
            yield name, Unpacked(copy, budget)
        if flags & 8:  # Sizes follow the data, in a record whose length varies.
            after = stream.read(28)
            stream.seek(max(after.find(b"PK\x03\x04"), 0) - len(after), io.SEEK_CUR)
    raise InputError("The archive is cut off or damaged. The whole records before the break were read.")


def _stored(stream: IO[bytes], size: int) -> Iterator[bytes]:
    while block := stream.read(min(size, _BLOCK)):
        size -= len(block)
        yield block


def _inflate(stream: IO[bytes]) -> Iterator[bytes]:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    try:
        while not inflater.eof and (block := stream.read(_BLOCK // 4)):
            yield inflater.decompress(block)
    except zlib.error:
        return
    stream.seek(-len(inflater.unused_data), io.SEEK_CUR)
