"""From bytes to text that both databases can store."""

import io
import re
from itertools import islice
from typing import IO

_WESTERN = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_OTHERS = [*(f"cp125{n}" for n in (0, 1, 3, 4, 5, 6, 7)), "koi8-r", "gb18030", "big5", "cp932", "euc-jp", "cp949"]
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    """The text with U+FFFD for each NUL and lone surrogate."""
    if not text.isascii():
        try:
            text.encode()  # Many times faster than the search.
        except UnicodeEncodeError:
            return _UNSTORABLE.sub("\ufffd", text)
    return text.replace("\0", "\ufffd") if "\0" in text else text


def detect_encoding(stream: IO[bytes]) -> str:
    """The encoding of a stream, which is left rewound."""
    import chardet

    stream.seek(0)
    # The first accent may come late in a large file.
    sample = (
        stream.read(4096) + stream.readline() + b"".join(islice((line for line in stream if not line.isascii()), 200))
    )
    stream.seek(0)
    # A handful of accented letters cannot tell one code page from another.
    candidates = _WESTERN + _OTHERS if sum(byte > 127 for byte in set(sample)) > 5 else _WESTERN
    found = chardet.detect(sample, include_encodings=candidates, compat_names=False)["encoding"]
    return "utf-8" if found in (None, "ascii") else str(found)


def text_of(content: bytes) -> str:
    """A whole file as text, with plain line ends."""
    stream = io.BytesIO(content)
    return io.TextIOWrapper(stream, detect_encoding(stream), "replace").read()
