import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ingest.models import Split
from smellsort_site.withdrawal.actions import withdraw_source
from tests.commands import smellsort
from tests.corpus.builders_releases import Exported, add_round, both
from tests.team import client_for
from workspace.jobs.foreground import run_in_foreground

TABLE = """chat_id,turn,prompt,answer,type,2024,ip,date
a,1,Write a sort in Python,"def sort(): pass",issue,1,10.0.0.1,2024-01-05
a,2,Now reverse it,"def sort(): return",,1,10.0.0.1,2024-01-05
b,1,What is the capital of Peru?,Lima,commit,0,10.0.0.2,2024-02-01
c,1,Hello,Hi,issue,1,10.0.0.3,2024-02-09
"""


def run(command, *arguments):
    return smellsort(command, *arguments, "--project", "study")


@pytest.fixture
def table(team, tmp_path):
    path = tmp_path / "chats.csv"
    path.write_text(TABLE)
    return path


def metadata():
    return {line["id"]: line.get("metadata") for line in run("dump", "conversations").lines}


def sampled(name, *flags):
    outcome = run("sample", "--name", name, "--json", *flags)
    return sorted(outcome.json["sessions"]) if outcome.stdout else outcome.stderr


def test_only_what_is_named_is_kept_and_a_second_import_adds_or_corrects_it(table, tmp_path):
    run("import", table)
    assert set(metadata().values()) == {None}
    typo = run("import", table, "--keep", "kind")
    assert (typo.status, "“kind”" in typo.stderr) == (3, True)
    run("import", table, "--keep", "type")
    table.write_text(TABLE.replace("commit", "pull"))
    run("import", table, "--keep", "type")
    assert metadata() == {"a": {"type": "issue"}, "b": {"type": "pull"}, "c": {"type": "issue"}}

    (tmp_path / "dump.jsonl").write_text(run("dump", "conversations").stdout)
    smellsort("import", tmp_path / "dump.jsonl", "--project", "copy")
    assert smellsort("dump", "conversations", "--project", "copy").stdout == run("dump", "conversations").stdout


def test_a_column_that_differs_within_a_chat_is_no_metadata(table):
    outcome = run("import", table, "--keep", "prompt")
    assert (outcome.status, "one value for each chat" in outcome.stderr, list(metadata())) == (3, True, ["b", "c"])


@pytest.mark.parametrize("suffix", ["jsonl", "parquet"])
def test_keys_of_records_are_kept(team, tmp_path, suffix):
    messages = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]
    record = {"id": "a", "messages": messages, "country": "Peru", "score": 0.5, "ok": False, "metadata": {"task": 3}}
    path = tmp_path / f"chats.{suffix}"
    if suffix == "jsonl":
        path.write_text(json.dumps(record))
    else:
        pq.write_table(pa.Table.from_pylist([record]), path)
    run("import", path, *(f"--keep={name}" for name in ("country", "score", "ok", "task")))
    assert metadata() == {"a": {"country": "Peru", "score": "0.5", "ok": "False", "task": "3"}}


def test_metadata_and_months_filter_and_stratify(team, table):
    run("import", table, "--keep", "type", "--keep", "2024")
    run("split", "--method", "whole")
    assert sampled("A", "--min-turns", 1, "--where", "type=issue") == ["a:1-2", "c:1"]
    assert sampled("B", "--min-turns", 1, "--where", "2024=0") == ["b:1"]
    assert "They have: 2024, type" in sampled("C", "--where", "kind=issue")
    assert "NAME=VALUE" in sampled("C", "--where", "type")
    for by, names in (("metadata:type", ["commit", "issue"]), ("month", ["2024-01", "2024-02"])):
        sampled(by, "--min-turns", 1, "--stratify-by", by)
        assert [stratum["name"] for stratum in team.project.samples.get(name=by).strata] == names
    client = client_for(team.expert)
    found = client.get(team.url("api:conversation-list"), {"where": ["type=issue", "2024=1"]}).json()["results"]
    assert [each["key"] for each in found] == ["a", "c"]
    page = client.get(team.url("conversation-list"), {"where": "type=commit"}).text
    assert "1 of 3 match" in page and '"type=commit" selected' in page


def test_a_whole_split_lasts_until_it_is_redone(team, table):
    run("import", table)
    run("split")
    assert run("split", "--method", "whole", "--json").json["sessions"] == 3
    table.write_text(f"{TABLE}c,2,Tell me a joke,No,issue,1,10.0.0.3,2024-02-09")
    run("import", table)
    run("split")
    assert [line["id"] for line in run("dump", "sessions").lines] == ["a:1-2", "b:1", "c:1-2"]
    assert run("split", "--again", "--json").json["sessions"] < 3
    assert set(Split.objects.values_list("method", flat=True)) == {"local"}


@pytest.mark.parametrize("listed", ["b\r\n\r\nc\r\nb\r\n", "note,chat_id\nx,c\ny,b"])
def test_a_sample_can_be_a_list_of_ids(team, table, tmp_path, listed):
    run("import", table)
    ids = tmp_path / "ids.txt"
    ids.write_text(listed)
    assert "method whole" in sampled("S", "--ids", ids)
    run("split", "--method", "whole")
    assert sampled("S", "--ids", ids) == sampled("S", "--ids", ids) == ["b:1", "c:1"]
    assert not team.project.samples.get().is_random
    ids.write_text("a\nnowhere")
    outcome = run("sample", "--name", "T", "--ids", ids)
    assert (outcome.status, "no conversation “nowhere”" in outcome.stderr) == (3, True)


def test_metadata_is_released_where_the_text_is_and_goes_with_its_source(team, table, tmp_path):
    run("import", table, "--keep", "type", "--licence", "MIT")
    again = tmp_path / "again.csv"
    again.write_text("chat_id,prompt,answer,client\nc,Hello,Hi,Initech")
    run("import", again, "--keep", "client")
    add_round(team.project, "pilot", [*both("b", 1), *both("c", 1)])

    internal, public = Exported(tmp_path / "internal"), Exported(tmp_path / "public", "--public")
    assert (internal.turns["c", 1]["metadata:client"], public.turns["b", 1]["metadata:type"]) == ("Initech", "commit")
    assert public.holding("Initech") == public.holding("metadata:client") == []

    run_in_foreground(withdraw_source(actor=team.owner, source=team.project.sources.latest("pk")))
    assert metadata()["c"] == {"type": "issue"}
    assert not any(
        "Initech" in row for row in team.project.releases.values_list("conversations__record_json", flat=True)
    )
