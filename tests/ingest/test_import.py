import hashlib
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from ingest.models import Conversation, Source, Turn
from ingest.sources import actions, importing
from ingest.sources.storing import store_batch
from tests.commands import smellsort
from tests.ingest.builders_sources import log_line, uploaded
from tests.needs import shared_data
from workspace.jobs.actions import resume_job
from workspace.jobs.workers import run_unclaimed_jobs

WILDCHAT = log_line("w", "a", "b", id_field="conversation_hash", list_field="conversation")
LMSYS = log_line("l", "a", "b", id_field="conversation_id", list_field="conversation")
TEN = "".join(log_line(f"c{n}", f"question {n}", "answer") for n in range(10))


@pytest.fixture
def run_import(db, tmp_path):
    def run(content, *options, project="p"):
        (tmp_path / "chats.jsonl").write_text(content, "utf-8")
        return smellsort("import", tmp_path / "chats.jsonl", "--project", project, "--json", *options)

    return run


def dump(project="p"):
    return smellsort("dump", "conversations", "--project", project)


def counts(outcome):
    return tuple(outcome.json[key] for key in ("imported", "extended", "duplicates"))


def test_real_chats_import_once_and_dump_as_they_came(db):
    path = shared_data("chats/wildchat.jsonl")
    first, second = (smellsort("import", path, "--project", "p", "--json") for _ in range(2))
    assert (first.status, counts(first), second.status, counts(second)) == (0, (541, 0, 0), 0, (0, 0, 541))
    source = Source.objects.get()
    assert (source.licence, source.sharing) == ("ODC-BY", "public")
    assert source.sha256 == hashlib.sha256(path.read_bytes()).hexdigest()
    original = {
        row["conversation_hash"]: row["conversation"] for row in map(json.loads, path.read_bytes().splitlines())
    }
    assert {line["id"]: line["messages"] for line in dump().lines} == original


@pytest.mark.parametrize("is_one_file", [True, False])
def test_duplicates_later_exports_and_reused_ids(run_import, is_one_file):
    exports = [("a", "b", "c"), ("a", "b", "c"), ("a", "b", "c", "d"), ("a", "b", "c", "d", "e", "f"), ("a", "b")]
    lines = [log_line("x", *texts) for texts in [*exports, ("z", "y")]]
    outcomes = [run_import("".join(lines))] if is_one_file else [run_import(line) for line in lines]
    assert tuple(map(sum, zip(*map(counts, outcomes), strict=True))) == (2, 2, 2)
    grown, other = dump().lines
    assert (grown["id"], len(grown["messages"]), other["id"][:2], len(other["messages"])) == ("x", 6, "x~", 2)
    assert counts(run_import("".join(lines))) == (0, 0, 6)


def test_dump_then_import_changes_nothing(run_import):
    tools = [
        {"role": "system", "content": "s"},
        {"role": "user", "content": "\0\u2028é"},
        {"role": "tool", "content": "t"},
    ]
    run_import(json.dumps({"messages": tools, "started_at": 1e9}) + "\n" + log_line("x", "a") + log_line("x", "b"))
    before = dump().stdout
    assert len(before.splitlines()) == 3
    assert counts(run_import(before)) == (0, 0, 3)
    assert counts(run_import(before, project="copy")) == (3, 0, 0)
    assert dump().stdout == dump("copy").stdout == before
    assert counts(run_import(log_line("x", "b"), project="copy")) == (0, 0, 1)


def test_a_dump_tells_an_empty_first_prompt_from_none(run_import):
    reply = {"role": "assistant", "content": "Hello"}
    lists = {"a": [{"role": "user", "content": ""}, reply], "b": [reply]}
    run_import("\n".join(json.dumps({"id": key, "messages": messages}) for key, messages in lists.items()))
    assert {line["id"]: line["messages"] for line in dump().lines} == lists


def test_skipped_input_is_named_and_gives_status_3(run_import):
    outcome = run_import(log_line("a", "q") + "{oops}\n" + log_line("b", "q") + '{"id": "c", "mess')
    assert (outcome.status, counts(outcome)) == (3, (2, 0, 0))
    assert [(Path(skip["file"]).name, skip["where"]) for skip in outcome.json["skipped"]] == [
        ("chats.jsonl", "line 2"),
        ("chats.jsonl", "line 4"),
    ]


@pytest.mark.parametrize(("content", "cause"), [("", "empty"), ('{"a": 1}', "Its fields are: a"), ("x,y\n1,2", "“x”")])
def test_a_file_with_no_chats_fails_and_leaves_no_source(run_import, content, cause):
    outcome = run_import(content)
    assert (outcome.status, outcome.stdout, Source.objects.count()) == (1, "", 0)
    assert cause in outcome.stderr


def test_a_table_takes_its_columns_from_the_command(run_import):
    mapping = ["--column", "conversation_id=T", "--column", "prompt=Q1", "--column", "answer=A1"]
    assert counts(run_import("T,Q1,A1\n1,a,b\n1,c,d\n", *mapping)) == (1, 0, 0)
    assert run_import("T,Q1,A1\n", "--column", "colour=T").status == 1


@pytest.mark.parametrize(
    ("content", "asked", "terms"),
    [
        (TEN, "", ("", "internal")),
        (TEN, "CC BY 4.0", ("CC BY 4.0", "public")),
        (TEN, "MIT internal use only", ("MIT internal use only", "internal")),
        (WILDCHAT, "", ("ODC-BY", "public")),
        (WILDCHAT + TEN, "", ("", "internal")),
        (WILDCHAT + LMSYS, "MIT", ("LMSYS-Chat-1M", "forbidden")),
    ],
    ids=range(6),
)
def test_licences(run_import, content, asked, terms):
    assert run_import(content, "--licence", asked).status == 0
    assert Source.objects.values_list("licence", "sharing").get() == terms


@pytest.fixture
def third_batch_fails(monkeypatch):
    calls = []

    def store(source, batch):
        calls.append(batch)
        outcome = store_batch(source, batch)
        if len(calls) == 3:
            raise OSError(28, "No space left on device")
        return outcome

    monkeypatch.setattr(importing, "BATCH_RECORDS", 2)
    monkeypatch.setattr(importing, "store_batch", store)


def test_a_stopped_job_resumes_without_loss_or_doubling(team, third_batch_fails):
    source = uploaded(team.owner, TEN[:10] + "\n" + TEN)
    job = actions.start_import(actor=team.owner, source=source, options={})
    run_unclaimed_jobs()
    job.refresh_from_db()
    assert (job.state, Conversation.objects.count()) == ("failed", 3)
    resume_job(actor=team.owner, job=job)
    run_unclaimed_jobs()
    source.refresh_from_db()
    assert (source.imported, source.duplicates, source.skipped, Turn.objects.count()) == (10, 0, 1, 10)


def test_a_stopped_command_is_completed_by_running_it_again(run_import, third_batch_fails):
    assert run_import(TEN).status == 1
    assert counts(run_import(TEN)) == (6, 0, 4)
    assert Source.objects.values_list("imported", "duplicates").get() == (10, 0)


def test_large_files_fan_out_in_pieces_and_uploads_are_then_removed(
    team, monkeypatch, settings, django_capture_on_commit_callbacks
):
    monkeypatch.setattr(importing, "PART_BYTES", 300)
    rows = pa.Table.from_pylist([json.loads(log_line(f"p{n}", "q" * 200, "a")) for n in range(4)])
    pq.write_table(rows, parquet := pa.BufferOutputStream(), row_group_size=2)
    files = {"a.jsonl": (TEN + "oops\n").encode(), "b.parquet": parquet.getvalue().to_pybytes(), "c": LMSYS.encode()}
    source = actions.upload_source(actor=team.owner, uploads=[SimpleUploadedFile(*file) for file in files.items()])
    job = actions.start_import(actor=team.owner, source=source, options={})
    with django_capture_on_commit_callbacks(execute=True):
        run_unclaimed_jobs()
    source.refresh_from_db()
    assert job.parts.count() == 4 + 2 + 1
    assert (source.imported, source.skips.get().where, source.sharing) == (15, "line 11", "forbidden")
    assert not list(Path(settings.MEDIA_ROOT).glob("uploads/*"))


def test_chats_that_share_an_id_are_not_fused_and_a_tables_own_roles_can_be_named(run_import):
    table = "chat_id,round_id,prompt,answer,type\n1,0,a,b,issue\n1,0,c,d,commit\n"
    assert "second part of the id" in run_import(table).stderr
    run_import(table, "--column", "conversation_id=chat_id", "--column", "conversation_id=type")
    assert [line["id"] for line in dump().lines] == ["1-commit", "1-issue"]
    table = "id,role,text\nk,Kunde,a\nk,KI,b\n"
    assert "--role" in run_import(table).stderr
    assert counts(run_import(table, "--role", "kunde=user", "--role", "KI=assistant")) == (1, 0, 0)
