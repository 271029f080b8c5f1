import gzip
import json

import pytest

from simulation.tasks.reading import read_tasks
from smellsort.errors import InputError
from tests.simulation.builders_tasks import humaneval, wildbench, write_tasks


def test_wildbench_keeps_the_coding_tasks_and_masks_their_chats(tmp_path):
    records = [
        wildbench(0, "Mail ann@corp.io from Python"),
        wildbench("b", primary_tag="Math", secondary_tags=["coding & debugging "]),
        wildbench("c", primary_tag="Creative Writing"),
    ]
    found = read_tasks(write_tasks(tmp_path, *records))
    assert (list(found.tasks), found.not_coding, found.skipped) == (["0", "b"], 1, [])
    assert found.tasks["0"].dialogues[""][-1]["content"] == "Mail *********** from Python"


@pytest.mark.parametrize("form", ["array", "utf-16", "gzip", "parquet"])
def test_the_container_makes_no_difference(tmp_path, form):
    records, file = [humaneval(1), humaneval(2)], tmp_path / "other"
    plain = write_tasks(tmp_path, *records)
    if form == "parquet":
        import pyarrow as pa
        from pyarrow import parquet

        parquet.write_table(pa.Table.from_pylist(records), file)
    else:
        contents = {
            "array": json.dumps(records, indent=2).encode("utf-8-sig"),
            "utf-16": plain.read_text().encode("utf-16"),
            "gzip": gzip.compress(plain.read_bytes()),
        }
        file.write_bytes(contents[form])
    assert read_tasks(file).tasks == read_tasks(plain).tasks


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        (humaneval(2) | {"test": None}, "“test” is missing"),
        (humaneval(1) | {"test": "def check(f): pass"}, "already has the id"),
        (wildbench("a") | {"conversation_input": [{"role": "assistant", "content": "Hi"}]}, "must end on a message"),
        (wildbench("a") | {"checklist": "one"}, "not a list"),
        ({"id": "a", "prompt": "Sum", "tests": "assert f()"}, "def test_name"),
        ({"id": "a", "dialogues": {"guru": ["Hi"]}}, "novice, intermediate, expert"),
        ({"messages": []}, "Its fields are: messages"),
    ],
)
def test_a_bad_record_costs_only_itself(tmp_path, record, reason):
    found = read_tasks(write_tasks(tmp_path, humaneval(1), record))
    assert len(found.tasks) == 1
    assert [(skip.where, reason in skip.reason) for skip in found.skipped] == [("line 2", True)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("a.jsonl", "", "empty"), ("a.csv", "a,b\n1,2\n", "not JSON"), ("a.toml", "id = ", "not valid TOML")],
)
def test_a_file_without_tasks_is_an_error(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=cause):
        read_tasks(tmp_path / name)
