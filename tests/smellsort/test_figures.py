from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest

from smellsort import InputError, figures

NAMES = [r"costs $\frac{1$ <b>&", "代码回滚", "ошибка", "خطأ", "bell\x07"]


def bars(figure):
    figure.subplots().barh([figures.label(name) for name in NAMES], range(len(NAMES)))


@pytest.mark.parametrize("file_format", ["svg", "pdf"])
def test_a_drawing_gives_the_same_bytes_from_any_thread(file_format):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: figures.render(bars, size=(4, 2), file_format=file_format), range(2))
    assert first == second
    assert b"Date" not in first


def test_text_stays_text():
    svg = ElementTree.fromstring(figures.render(bars, size=(4, 2)))
    assert {*NAMES[:4], "bell"} <= set(svg.itertext())


def test_a_long_label_is_cut():
    assert figures.label("one\ntwo three", width=8) == "one two…"


def test_an_unknown_format_is_refused():
    with pytest.raises(InputError, match="svg, pdf, png"):
        figures.render(bars, size=(4, 2), file_format="eps")
