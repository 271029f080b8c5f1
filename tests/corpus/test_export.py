import csv
import hashlib
import json
import subprocess
import sys
from collections import defaultdict

import openpyxl
import pyarrow.parquet
import pytest

from annotator.agreement.figures import RoundAgreement
from annotator.labels.blindness import OPERATOR
from corpus.models import Release
from corpus.releases.gold import gold_sessions
from ingest.models import Conversation
from tests.commands import smellsort
from tests.corpus.builders_releases import Exported, add_chats, add_round, both
from tests.needs import shared_data
from workspace.projects.actions import create_project

IDS = [f"chat-{number}" for number in range(8)]
LABELS = [
    *(row for key in IDS for row in both(key, 1)),
    *(row for key in IDS[:4] for row in both(key, 2, "code_rollback", 1, "Answer 2", "=SUM(A1) came back")),
    *both(IDS[4], 2, "signature_mismatch", 1),
    (IDS[4], 2, "Alice", "code_rollback", 1),
    (IDS[5], 3, "Alice", "__none__"),
]


@pytest.fixture
def pilot(team):
    add_chats(team.project, IDS)
    return add_round(team.project, "pilot", LABELS)


def test_real_labels_export_as_the_turns_on_which_both_raters_agree(db, tmp_path):
    labels = shared_data("labels/smells.csv")
    smellsort("import", shared_data("chats/wildchat.jsonl"), "--project", "study")
    smellsort("labels", labels, "--project", "study", "--round", "pilot", "--kind", "model")
    given = defaultdict(lambda: defaultdict(set))
    with labels.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            given[row["conversation_id"], int(row["turn"])][row["annotator"]] |= {row["label"]} - {"__none__"}
    agreed = {turn: raters["model-a"] for turn, raters in given.items() if raters["model-a"] == raters["model-b"]}

    exported = Exported(tmp_path)

    assert exported.outcome.json == {"turns": len(agreed), "unresolved": len(given) - len(agreed)}
    assert {turn: set(row["labels"]) for turn, row in exported.turns.items()} == agreed
    assert {row["labelled_by"] for row in exported.turns.values()} == {"model"}
    assert "made by a model" in exported.outcome.stderr
    assert len({(row["conversation_id"], row["split"]) for row in exported.rows("tables/ratings")}) == 74
    for row in exported.turns.values():
        for mark in (mark for mark in row["evidence"] if mark["start"] is not None):
            assert row[mark["side"]][mark["start"] : mark["end"]] == mark["quote"]
    released = json.loads((tmp_path / "release.json").read_bytes())["agreement"]["pilot"]["labels"]
    on_page = RoundAgreement(list(Release.objects.get().rounds.all()), OPERATOR).as_json()["labels"]
    for key, figures in on_page.items():
        assert released[key]["cohen_kappa"] == pytest.approx(figures["cohen_kappa"])


def test_every_format_holds_the_same_turns_and_a_dispute_costs_only_its_code(pilot, tmp_path):
    exported = Exported(tmp_path)

    assert exported.outcome.json == {"turns": 13, "unresolved": 1}
    book = openpyxl.load_workbook(tmp_path / "spreadsheets/release.xlsx")
    for split in ("train", "validation", "test"):
        rows = exported.rows(f"data/{split}")
        assert rows and pyarrow.parquet.read_table(tmp_path / f"data/{split}.parquet").to_pylist() == rows
        with (tmp_path / f"spreadsheets/{split}.csv").open(encoding="utf-8-sig", newline="") as file:
            assert [row["reply"] for row in csv.DictReader(file)] == [row["reply"] for row in rows]
        assert [row[4] for row in book[split].iter_rows(min_row=2, values_only=True)] == [row["reply"] for row in rows]
    [unresolved] = exported.rows("tables/unresolved")
    assert (unresolved["agreed_labels"], unresolved["disputed"]) == (["signature_mismatch"], ["code_rollback"])
    assert "labels" not in unresolved
    cells = exported.by_turn("tables/turn_codes")[IDS[4], 2]
    assert [cells[key] for key in ("signature_mismatch", "code_rollback", "must_do_omission")] == [
        "present",
        "unresolved",
        "absent",
    ]
    assert (exported.turns[IDS[5], 3]["settled_by"], exported.turns[IDS[5], 3]["raters"]) == ("single_rater", 1)
    assert not exported.holding("Alice")
    gold = {each.session.conversation_id: each for each in gold_sessions(Release.objects.get())}[IDS[4]]
    assert gold.labels[2, "signature_mismatch"] and (2, "code_rollback") not in gold.labels
    assert gold.split == cells["split"]


def test_text_stays_text(team, tmp_path):
    add_chats(team.project, {"=1+1": [("=HYPERLINK(1)", "line\u2028break\x85 😀\r\n\x0c")]})
    add_round(team.project, "<i>|_%", both("=1+1", 1))

    exported = Exported(tmp_path, "--name", 'a: "b" <i>', rounds=["<i>|_%"])

    assert exported.turns["=1+1", 1]["reply"] == "line\u2028break\x85 😀\r\n\x0c"
    cell = openpyxl.load_workbook(tmp_path / "spreadsheets/release.xlsx")["train"]["D2"]
    assert (cell.value, cell.data_type) == ("=HYPERLINK(1)", "s")
    assert b'"\'=HYPERLINK(1)"' in exported.files["spreadsheets/train.csv"]
    assert not [name for name in exported.holding("<i>") if name.startswith("methods/")]


def test_a_release_too_large_for_a_workbook_says_so(pilot, tmp_path, monkeypatch):
    monkeypatch.setattr("corpus.files.tables.MOST_WORKBOOK_ROWS", 10)
    files = Exported(tmp_path).files
    assert "spreadsheets/release.xlsx" not in files and "spreadsheets/train.csv" in files
    assert b"Not written" in files["README.md"]


def test_fine_tuning_examples_end_at_the_labelled_turn(team, tmp_path):
    add_chats(team.project, ["a"])
    add_round(team.project, "pilot", [*both("a", 1), *both("a", 2, "code_rollback", 1), *both("a", 3)])

    examples = Exported(tmp_path).rows("fine-tuning/train")

    assert [list(example) for example in examples] == [["messages"]] * 3
    _, session, answer = examples[1]["messages"]
    assert [turn["assistant"] for turn in json.loads(session["content"])] == ["Answer 1 of a", "Answer 2 of a"]
    assert answer == {"role": "assistant", "content": '{"labels":["code_rollback"]}'}


def test_the_same_labels_give_the_same_bytes_whatever_else_has_happened(team, pilot, tmp_path):
    first = Exported(tmp_path / "first").files
    add_chats(team.project, ["later"], name="more.jsonl")
    Conversation.objects.update(language="English")
    assert Exported(tmp_path / "again").files == first
    assert Release.objects.count() == 1

    other = create_project(user=None, name="other")
    add_chats(other, IDS[::-1])
    add_round(other, "pilot", LABELS[::-1])
    assert Exported(tmp_path / "other", project="other").files == first


def test_checksums_hold_and_the_script_recomputes_the_kappas(pilot, tmp_path):
    files = Exported(tmp_path).files
    listed = dict(line.split("  ")[::-1] for line in files.pop("SHA256SUMS").decode().splitlines())
    assert listed == {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}

    def recompute():
        return subprocess.run(
            [sys.executable, "-I", "-S", tmp_path / "recompute_kappa.py"], capture_output=True, text=True
        )

    outcome = recompute()
    assert (outcome.returncode, outcome.stdout.count("as reported")) == (0, 9)
    # 4 agreed, 1 disputed and 8 clean turns: (12 * 13 - 92) / (169 - 92).
    assert f"code_rollback\t{64 / 77:.6f}" in outcome.stdout
    ratings = tmp_path / "tables/ratings.jsonl"
    ratings.write_bytes(ratings.read_bytes().replace(b'"labels":["code_rollback"]', b'"labels":[]', 1))
    assert recompute().returncode == 1


def test_datasets_and_mlcroissant_load_it_offline(pilot, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    monkeypatch.setenv("CROISSANT_CACHE", str(tmp_path / "croissant"))
    import datasets
    import mlcroissant

    exported = Exported(tmp_path / "gold", "--licence", "CC BY 4.0")

    loaded = datasets.load_dataset(str(exported.folder))
    assert {split: rows.to_list() for split, rows in loaded.items()} == {
        split: exported.rows(f"data/{split}") for split in ("train", "validation", "test")
    }
    assert datasets.load_dataset(str(exported.folder), "turn_codes")["full"].num_rows == 14
    assert 'license: ["cc-by-4.0", "odc-by"]' in exported.files["README.md"].decode()
    records = list(mlcroissant.Dataset(exported.folder / "croissant.json").records("train"))
    assert [(record["train/reply"].decode(), len(record["train/labels"])) for record in records] == [
        (row["reply"], len(row["labels"])) for row in exported.rows("data/train")
    ]


def test_a_release_replaces_an_earlier_one_and_nothing_else(pilot, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    Exported(tmp_path)
    files = Exported(tmp_path, "--public").files
    assert files.pop("notes.txt") == b"mine"
    assert b"public edition" in files["README.md"]

    (tmp_path / "data/mine.jsonl").write_text("{}")
    refused = smellsort("export", "--project", "study", "--round", "pilot", "--out", tmp_path)
    assert refused.status == 1 and "data/mine.jsonl" in refused.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--round", "gone"], "The rounds are: pilot"),
        (["--round", "pilot", "--shares", "60/20"], "add up to 100"),
        (["--round", "pilot", "--date", "31.3.26"], "not a date"),
    ],
)
def test_a_bad_request_names_its_cause_and_writes_nothing(pilot, tmp_path, arguments, cause):
    outcome = smellsort("export", "--project", "study", "--out", tmp_path / "out", *arguments)
    assert outcome.status == 1 and cause in outcome.stderr
    assert not (tmp_path / "out").exists()
