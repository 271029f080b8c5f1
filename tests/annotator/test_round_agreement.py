import csv
import io
from dataclasses import replace

import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from sklearn.metrics import cohen_kappa_score

from annotator.adjudication.queue import progress
from annotator.agreement.figures import Basis, RoundAgreement
from annotator.agreement.slices import Slice
from annotator.labels.blindness import OPERATOR
from annotator.models import Assignment, Round
from smellsort.codebook import Codebook
from taxonomy.versions.actions import create_draft, publish
from taxonomy.versions.queries import codebook_of
from tests.annotator.builders_labels import labelled_round
from tests.commands import smellsort
from tests.needs import shared_data
from tests.team import client_for

ROLLBACK, BAN = "code_rollback", "must_not_violation"
TABLE = "item,annotator,label\n1,a,low\n1,b,low\n2,a,mid\n2,b,high\n3,a,high\n3,b,high\n"


def of_round(*names):
    return smellsort("agreement", "--project", "study", "--round", *names, "--json")


def test_real_labels_give_scikit_learns_kappa_for_each_code(db):
    path, where = shared_data("labels/smells.csv"), ["--project", "p", "--round", "r", "--json"]
    assert smellsort("import", shared_data("chats/wildchat.jsonl"), "--project", "p").status == 0
    imported = smellsort("labels", path, "--kind", "model", *where)
    report = smellsort("agreement", *where).json
    from_file = smellsort("agreement", path, "--json").json

    sets = pd.read_csv(path).groupby(["conversation_id", "turn", "annotator"])["label"].agg(frozenset).unstack()
    assert (imported.status, imported.json["unlocated_quotes"], report["items"]) == (0, 0, len(sets))
    assert (report["model_raters_only"], len(report["labels"])) == (True, 9)
    for key, row in report["labels"].items():
        expected = cohen_kappa_score(*([key in labels for labels in sets[rater]] for rater in sets))
        assert row["cohen_kappa"]["value"] == pytest.approx(expected)
        assert row["cohen_kappa"] == pytest.approx(from_file["labels"][key]["cohen_kappa"])
    assert progress(Round.objects.get(), OPERATOR).unresolved == (sets["model-a"] != sets["model-b"]).sum()


def test_the_command_gives_codes_categories_and_later_turns(team):
    labelled_round(team.project, ann="- r r - v -", bob="- r - - r -")
    report = of_round("Imported").json

    assert (report["items"], report["annotators"], report["apart"]) == (6, ["ann", "bob"], {})
    assert report["labels"][ROLLBACK]["cohen_kappa"]["value"] == pytest.approx(0.25)
    assert report["without_first_turns"][ROLLBACK]["cohen_kappa"]["value"] == pytest.approx(0)
    assert "ambiguous_instruction" not in report["without_first_turns"]
    assert sorted(row["disputed"] for row in report["categories"].values()) == [0, 1, 2]
    assert set(report["labels"]["signature_mismatch"]["cohen_kappa"]) == {"value", "reason"}


def test_models_and_discussed_sessions_stay_out_of_the_peoples_figure(team):
    round = labelled_round(team.project, ann="r - - r - -", bob="r - - - - r")
    labelled_round(team.project, kind="model", judge="- r r")
    Assignment.objects.filter(rater__name="bob", item=round.items.order_by("position").last()).update(
        seen_discussed=True
    )
    report = of_round("Imported").json

    assert (report["annotators"], report["items_compared"], report["overall"]["observed"]) == (["ann", "bob"], 3, 1)
    assert report["apart"]["discussed"]["overall"]["observed"] == pytest.approx(1 / 3)
    assert report["apart"]["models"]["annotators"] == ["ann", "bob", "judge"]


def test_pooling_keeps_suggested_model_and_calibration_rounds_apart(team):
    for name in ("pilot", "main", "helped", "training"):
        labelled_round(team.project, name=name, ann="r - -", bob="r - r" if name == "pilot" else "r - -")
    labelled_round(team.project, name="judges", kind="model", one="v", two="-")
    Round.objects.filter(name="helped").update(shows_suggestions=True)
    Round.objects.filter(name="training").update(is_calibration=True)

    pooled = client_for(team.expert).get(team.url("api:agreement")).json()

    assert (pooled["items"], pooled["clusters"], set(pooled["apart"])) == (6, 1, {"suggested", "models"})
    assert [step["labels"][ROLLBACK]["cohen_kappa"]["value"] for step in pooled["trend"]] == [
        pytest.approx(0.4),
        1,
        None,
        None,
    ]
    helped = of_round("helped")
    assert (helped.json["basis"], helped.json["items"], "suggestions" in helped.stderr) == ("suggested", 3, True)
    assert (of_round("training").status, of_round("missing").status) == (1, 1)


def test_a_redefined_code_pools_only_the_rounds_since(team):
    old = labelled_round(team.project, name="old", ann="r v -", bob="- v -")
    book = codebook_of(old.version)
    codes = tuple(replace(code, definition="Stricter.") if code.key == ROLLBACK else code for code in book.codes)
    publish(
        actor=None,
        version=create_draft(project=team.project, actor=None, book=Codebook(book.name, codes), based_on=old.version),
    )
    new = labelled_round(team.project, name="new", ann="r v -", bob="r v -")

    labels = RoundAgreement([old, new], OPERATOR).report.labels

    assert (labels[BAN].items, labels[ROLLBACK].items, labels[ROLLBACK].cohen_kappa.value) == (6, 3, 1)


def test_each_count_is_the_number_of_turns_behind_it(team):
    round = labelled_round(team.project, ann="a r rv - v - r", bob="a v r - v r .", cy="- v . . v r .")
    figures = RoundAgreement([round], OPERATOR, Basis.INDEPENDENT)

    def counts(**narrowed):
        return [len(turns) for turns in Slice(figures, **narrowed).turns.values()]

    for key, row in (figures.report.labels | figures.categories).items():
        assert counts(code=key) == [row.disputed, row.agreed, row.items - row.agreed - row.disputed]
    assert sum(counts(code=ROLLBACK, later_turns=True)) == figures.without_first_turns[ROLLBACK].items == 4
    for pair in figures.report.pairs:
        assert counts(raters=pair.annotators)[0] == pytest.approx(pair.items * (1 - pair.observed))
    for swap in figures.report.confusions:
        assert counts(code=swap.label, instead=swap.other or "__none__")[0] == len(swap.items)
    found = client_for(team.expert).get(team.url("api:agreement-turns"), {"code": BAN, "instead": ROLLBACK}).json()
    assert [turn["turn"] for turn in found["results"]] == [2]


@pytest.mark.parametrize("query", ["code=unknown", "rater=ann", "round=x", "later_turns=1", "basis=all"])
def test_a_bad_address_is_explained(team, query):
    labelled_round(team.project, ann="r", bob="-")
    assert client_for(team.expert).get(f"{team.url('agreement-turns')}?{query}").status_code == 400


def test_another_projects_round_cannot_be_named_in_the_query(team):
    theirs = labelled_round(team.outsider.project, ann="r", bob="-")
    assert client_for(team.expert).get(team.url("api:agreement"), {"round": theirs.pk}).status_code == 404


def test_tables_download_with_their_caveats(team):
    labelled_round(team.project, kind="model", one="r - r", two="r - -")
    client = client_for(team.expert)
    table, latex = (client.get(team.url("agreement-file", name)).content for name in ("codes.csv", "codes.tex"))

    rows = {row["key"]: row for row in csv.DictReader(io.StringIO(table.decode("utf-8-sig")))}
    assert float(rows[ROLLBACK]["cohen_kappa"]) == pytest.approx(0.4)
    assert b"Code Rollback & 3 & 1 & 1" in latex
    assert b"Every rater here is a model" in latex


def test_the_command_scores_a_file_without_a_database(tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text(TABLE)
    scored = smellsort("agreement", path, "--weights", "linear", "--order", "low,mid,high", "--json")
    printed = smellsort("agreement", path, "--plot", tmp_path / "forest.pdf")

    assert (scored.status, scored.json["multi_label"], scored.json["pairs"][0]["items"]) == (0, False, 3)
    expected = cohen_kappa_score([0, 1, 2], [0, 2, 2], weights="linear")
    assert scored.json["overall"]["weighted_kappa"]["value"] == pytest.approx(expected)
    assert "66.7%" in printed.stdout
    assert (tmp_path / "forest.pdf").read_bytes().startswith(b"%PDF")
    path.write_text(TABLE + ",a,low\n")
    skipped = smellsort("agreement", path)
    assert (skipped.status, "line 8" in skipped.stderr) == (3, True)


@pytest.mark.parametrize(
    ("arguments", "status"),
    [([], 2), (["--project", "p"], 2), (["a.csv", "--project", "p", "--round", "r"], 2), (["absent.csv"], 1)],
)
def test_wrong_usage_differs_from_failure(arguments, status):
    assert smellsort("agreement", *arguments).status == status


def test_the_api_scores_a_file_a_rater(team):
    files = [
        SimpleUploadedFile("ann.csv", b"item,label\n1,x\n2,y\n"),
        SimpleUploadedFile("bob.csv", b"item,label\n2,y\n1,x\n"),
    ]
    report = client_for(team.expert).post(team.url("api:agreement-tables"), {"files": files}, format="multipart").json()
    assert (report["annotators"], report["overall"]["cohen_kappa"]["value"]) == (["ann", "bob"], 1)
