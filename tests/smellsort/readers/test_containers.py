import gzip
import io
import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from smellsort.errors import InputError
from smellsort.readers import json_records, limits, read_chats
from tests.smellsort.readers.files import lines, only, read, said, texts, zipped

RECORDS = [{"id": f"c{n}", "messages": said(f"question {n} é", random.Random(n).randbytes(99).hex())} for n in range(9)]
LINES = lines(*RECORDS)
PRETTY = json.dumps(RECORDS, indent=2).encode()
COMPACT = json.dumps(RECORDS).encode()


def parquet(records):
    pq.write_table(pa.Table.from_pylist(records), saved := io.BytesIO(), row_group_size=4)
    return saved.getvalue()


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    """Every record then straddles the edge of a block."""
    monkeypatch.setattr(json_records, "_BLOCK", 37)


CONTAINERS = {
    "pretty": PRETTY,
    "compact": COMPACT,
    "bom": b"\xef\xbb\xbf" + LINES,
    "bom array": b"\xef\xbb\xbf" + PRETTY,
    "utf-16": LINES.decode().encode("utf-16"),
    "utf-16 array": PRETTY.decode().encode("utf-16-be"),
    "crlf and blank lines": LINES.replace(b"\n", b"\r\n\r\n"),
    "comment": b"// Exported today\n" + PRETTY,
    "cr": LINES.replace(b"\n", b"\r"),
    "objects in a row": "\n".join(json.dumps(record, indent=1) for record in RECORDS).encode(),
    "a line a record in an array": b"[\n" + LINES.replace(b"\n", b",\n") + b"]",
    "gzip": gzip.compress(LINES),
    "parquet": parquet(RECORDS),
    "export": zipped(
        {
            "b/2.json.gz": gzip.compress(lines(*RECORDS[5:])),
            "a.zip": zipped({"1.parquet": parquet(RECORDS[:5])}),
            "user.json": '{"email": "me@example.com"}',
            "chat.html": "<html></html>",
            "photo.png": b"\x89PNG\r\n\x1a\n\0\0\0",
            "notes.csv": "a,b\n1,2",
            "empty.json": "[]",
            "__MACOSX/._a.json": "{",
        }
    ),
}


@pytest.mark.parametrize("name", CONTAINERS)
def test_every_container_gives_the_same_chats(name):
    chats, skips = read(CONTAINERS[name], "no-suffix")
    assert (chats, skips) == (read(LINES)[0], [])
    assert len(chats) == 9


@pytest.mark.parametrize(("saved", "where"), [(LINES, "line 3"), (PRETTY, "record 3 (line 28)"), (COMPACT, "record 3")])
@pytest.mark.parametrize("damage", [b'"c2', b'"c2",,', b'"c2", "x": ' + b"[" * 5000])
def test_a_bad_record_costs_that_record_only(saved, where, damage):
    chats, (skip,) = read(saved.replace(b'"c2"', damage))
    assert [chat.id for chat in chats] == [f"c{n}" for n in range(9) if n != 2]
    assert (skip.file, skip.where[: len(where)]) == ("chats.json", where)


@pytest.mark.parametrize("saved", [LINES, PRETTY, COMPACT, gzip.compress(LINES), zipped({"a.json": COMPACT})])
def test_a_file_that_is_cut_off_gives_its_whole_records_and_says_so(saved):
    chats, skips = read(saved[: len(saved) * 7 // 10])
    assert len(chats) >= 4
    assert chats == read(LINES)[0][: len(chats)]
    assert skips
    assert all("cut off" in skip.reason for skip in skips)


def test_an_array_without_its_closing_bracket_was_cut_off():
    chats, (skip,) = read(COMPACT[:-1])
    assert (len(chats), skip.reason) == (9, limits.CUT_OFF)


@pytest.mark.parametrize("wrap", [lines, lambda record: [record]])
def test_nul_and_lone_surrogates_are_replaced_and_all_else_is_kept(wrap):
    chat = only(wrap({"messages": said(" a\0b\ud83d ", "\r\n😀\u2028"), "score": float("nan")}))
    assert texts(chat) == [(" a\ufffdb\ufffd ", "\r\n😀\u2028")]


@pytest.mark.parametrize("saved", [LINES, PRETTY])
def test_a_record_beyond_the_limit_is_skipped(saved, monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORD_BYTES", 2000)
    chats, (skip,) = read(saved.replace(b"question 4", b"x" * 9000))
    assert (len(chats), skip.reason) == (8, limits.RECORD_TOO_LARGE)


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: zipped({"a.jsonl": content})])
def test_an_archive_that_expands_too_far_is_refused(pack, monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_ALLOWANCE_BYTES", 0)
    chats, (skip,) = read(pack(b" " * 2_000_000))
    assert not chats
    assert "expands to more than 200 times" in skip.reason


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"", "It is empty"),
        (b"[]", "It is empty"),
        (b'{"name": "x", "age": 3}', "Its fields are: name, age"),
        (b"a,b\n1,2\n", "Its columns are: “a”, “b”"),
        (parquet(RECORDS)[:-20], "Parquet file is cut off"),
        (b"version https://git-lfs.github.com/spec/v1", "LFS pointer"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(gzip.compress(LINES))))), "nested more than 4"),
        (b'{"messages": []}', "no messages"),
    ],
    ids=range(8),
)
def test_a_file_that_yields_nothing_is_an_error_with_its_cause(saved, cause, tmp_path):
    (tmp_path / "f").write_bytes(saved)
    with pytest.raises(InputError, match=f"No conversations were found.*{cause}"):
        list(read_chats(tmp_path / "f"))


def test_other_files_are_silent_in_a_folder_and_reported_when_named(tmp_path):
    (tmp_path / "chats.jsonl").write_bytes(LINES)
    (tmp_path / "user.json").write_text('{"email": "x"}')
    assert len(list(read_chats(tmp_path))) == 9
    assert "not a chat log" in list(read_chats(tmp_path / "chats.jsonl", tmp_path / "user.json"))[-1].reason


def test_a_named_format_is_not_second_guessed():
    assert "not a chat log in the format claude" in read(LINES, format="claude")[1][0].reason
    with pytest.raises(InputError, match="The formats are: wildchat"):
        read(LINES, format="nope")
