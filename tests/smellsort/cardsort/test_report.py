from xml.etree import ElementTree

import pytest

from smellsort.cardsort import Analysis, plots
from smellsort.cardsort.report import FIGURES, TABLES
from smellsort.cardsort.saturation import saturation
from smellsort.tables import read_table
from tests.smellsort.cardsort.simulated import simulated_sorts, written_sorts


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize("figure", FIGURES.values())
def test_a_small_deck_names_its_cards_as_plain_text(figure):
    titles = {"a": "<b>$x$</b>", "b": "two", "c": "three"}
    drawn = texts(figure(Analysis(written_sorts(ann="ab c", bob="a bc")), titles=titles))
    assert any(text.startswith("<b>$x$</b>") for text in drawn)


@pytest.mark.parametrize("figure", FIGURES.values())
def test_a_large_deck_names_clusters_and_stays_small(figure):
    svg = figure(Analysis(simulated_sorts(1, cards=300, piles=20, faithful=0.9)), count=20)
    assert sum(text.startswith("pile ") for text in texts(svg)) >= 20
    assert len(texts(svg)) < plots.MOST_ROWS + 15


def test_the_saturation_curve_says_when_the_last_code_came():
    assert "The last new code came in session 2 of 3" in texts(plots.saturation_curve(saturation(["a", "b", "a"])))


def test_tables_hold_the_figures():
    analysis = Analysis(written_sorts(ann="abc de", bob="ab cde"))
    rows = {name: [row.cells for row in read_table(write(analysis, 2))] for name, write in TABLES.items()}
    assert float(rows["agreement"][0][3]) == float(rows["depths"][0][1]) == pytest.approx(1 / 6)
    assert [cells[0] + cells[2] for cells in rows["clusters"]] == ["1a", "1b", "1c", "2d", "2e"]
    assert rows["contested"][0] == ("c", "1.0", "abc", "cde")
    assert rows["cooccurrence"][0] == ("a", "1.0", "1.0", "0.5", "0.0", "0.0")
