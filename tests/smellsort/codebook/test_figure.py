from xml.etree.ElementTree import fromstring

from smellsort.codebook import Code, Codebook, builtin_codebook
from smellsort.codebook.figure import tree_figure


def test_the_figure_names_every_code_as_text():
    book = Codebook("Smells", (*builtin_codebook().codes, Code("odd", "$x^$ <b>\x07")))
    text = " ".join(element.text for element in fromstring(tree_figure(book)).iterfind(".//{*}text"))
    assert all(code.name in text for code in builtin_codebook().codes)
    assert "$x^$ <b>" in text
