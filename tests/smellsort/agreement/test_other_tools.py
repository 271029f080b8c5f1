"""Files of other tools, and tables whose layout is in doubt."""

import json
import random

import pytest

from smellsort import InputError
from smellsort.agreement import Rating, Ratings, agreement, measure


def saved(tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    return [tmp_path / name for name in files]


def annotation(rater, *choices, **more):
    result = [{"from_name": "smell", "type": "choices", "value": {"choices": choices}}]
    return {"completed_by": rater, "result": result, **more}


TASKS = [
    {"id": 1, "annotations": [annotation(1, "a", "b"), annotation(2, "b", "a"), annotation(3, was_cancelled=True)]},
    {"id": 2, "annotations": [annotation(1, "b"), annotation(2, "b")], "predictions": [annotation(9, "a")]},
]
STUDIO_CSV = (
    'id,annotator,label\n1,1,"{""choices"": [""a"", ""b""]}"\n1,2,"{""choices"": [""b"", ""a""]}"\n2,1,b\n2,2,b\n'
)
POTATO = "user,instance_id,smell:::a,smell:::b\nx,1,true,true\ny,1,true,true\nx,2,,true\ny,2,,true\n"
TICKS = "id,a,b\n1,1,1\n2,0,1\n"


@pytest.mark.parametrize(
    "files", [{"t.json": json.dumps(TASKS)}, {"t.csv": STUDIO_CSV}, {"t.csv": POTATO}, {"x.csv": TICKS, "y.csv": TICKS}]
)
def test_each_gives_two_raters_who_agree_on_two_codes(tmp_path, files):
    report = agreement(saved(tmp_path, files))
    assert (report.items, len(report.annotators), set(report.labels)) == (2, 2, {"a", "b"})
    assert report.overall.cohen_kappa.value == 1


@pytest.mark.parametrize("table", ["id,x_1,x_2,y_1,y_2\n1,1,1,2,2\n2,2,2,1,1\n", "id,label1,label2,label\n1,a,b,a\n"])
def test_unclear_raters_must_be_named(tmp_path, table):
    with pytest.raises(InputError, match="--raters"):
        agreement(saved(tmp_path, {"t.csv": table}))


@pytest.mark.parametrize(("cell", "hint"), [("#REF!", "--missing"), ("a#b", "--separator '#'")])
def test_a_doubtful_label_gets_a_hint(tmp_path, cell, hint):
    report = agreement(saved(tmp_path, {"t.csv": f"item,x,y\n1,a,a\n2,b,b\n3,a,{cell}\n"}))
    assert hint in " ".join(report.warnings)


@pytest.mark.parametrize("seed", range(5))
def test_an_interval_does_not_depend_on_the_raters_names(seed):
    chance = random.Random(seed)
    rows = [(item, rater, frozenset("a" * (chance.random() < 0.3))) for item in range(30) for rater in range(3)]

    def kappa(names):
        ratings = Ratings(Rating(item, names[rater], labels, item // 2) for item, rater, labels in rows)
        return measure(ratings).labels["a"].cohen_kappa.cells

    assert all(kappa(names) == pytest.approx(kappa("xyz")) for names in ("zxy", "yxz"))
