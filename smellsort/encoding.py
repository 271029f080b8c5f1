"""From bytes to text that both databases can store."""

import codecs
import io
import re
from typing import IO

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LATIN = ["cp1252", "cp1250", "cp1254", "cp1257"]
_OTHER_SCRIPTS = ["cp1251", "gb18030", "cp932", "cp949", "big5", "euc_jp", "koi8_r", "cp1253", "cp1255", "cp1256"]
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_SAMPLE_BYTES = 200_000
_ENOUGH_ACCENTS = 100
_ENOUGH_FOREIGN_BYTES = 6


def storable(text: str) -> str:
    """The text with U+FFFD for each NUL and lone surrogate."""
    if not text.isascii():
        try:
            text.encode()  # Many times faster than the search.
        except UnicodeEncodeError:
            return _UNSTORABLE.sub("\ufffd", text)
    return text.replace("\0", "\ufffd") if "\0" in text else text


def unicode_encoding(head: bytes) -> str | None:
    """The encoding that a byte-order mark, or the zero bytes of UTF-16, give away."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[0:40:2], head[1:40:2]
    if odd.count(0) > len(odd) / 2 and 0 not in even:
        return "utf-16-le"
    if even.count(0) > len(even) / 2 and 0 not in odd:
        return "utf-16-be"
    return None


def detect_encoding(stream: IO[bytes]) -> str:
    """The encoding of a whole stream, which is left rewound."""
    stream.seek(0)
    marked = unicode_encoding(stream.read(40))
    stream.seek(0)
    if marked:
        return marked
    sample = _non_ascii_lines(stream)
    stream.seek(0)
    text = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(sample)
    broken = len(_UNSTORABLE.findall(text.replace("\0", "")))
    sound = len(text) - len(text.encode("ascii", "ignore")) - broken
    # Other encodings make valid UTF-8 only by accident, so a few stray bytes among many sound ones are damage.
    return "utf-8" if broken * 3 <= sound else _legacy_encoding(sample)


def text_of(content: bytes) -> str:
    """A whole file as text, with plain line ends."""
    stream = io.BytesIO(content)
    return io.TextIOWrapper(stream, detect_encoding(stream), "replace").read()


def _non_ascii_lines(stream: IO[bytes]) -> bytes:
    sample = bytearray()
    while len(sample) < _SAMPLE_BYTES and (block := stream.read(1 << 16) + stream.readline(1 << 16)):
        if not block.isascii():
            sample += b"".join(line for line in block.splitlines(keepends=True) if not line.isascii())
    return bytes(sample)


def _legacy_encoding(sample: bytes) -> str:
    from charset_normalizer import from_bytes

    runs = re.findall(rb"[\x80-\xff]+", sample)
    high = sum(map(len, runs))
    # Accents stand alone among ASCII letters, while other scripts fill whole words with high bytes.
    if high >= _ENOUGH_FOREIGN_BYTES and sum(len(run) for run in runs if len(run) > 2) > high / 3:
        words = b" ".join(re.findall(rb"(?:[\x80-\xff][\x40-\x7e]?)+", sample))
        matches = from_bytes(words, cp_isolation=_OTHER_SCRIPTS)
        order = _OTHER_SCRIPTS
    elif high >= _ENOUGH_ACCENTS:
        matches, order = from_bytes(sample, cp_isolation=_LATIN), _LATIN
    else:
        return "cp1252"
    best = matches.best()
    if best is None:
        return "cp1252"
    as_good = {
        name
        for match in matches
        if match.chaos <= best.chaos + 0.01 and match.coherence >= best.coherence - 0.05
        for name in match.could_be_from_charset
    }
    return next((name for name in order if name in as_good), best.encoding)
