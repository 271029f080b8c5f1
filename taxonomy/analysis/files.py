"""The downloads of an iteration's results."""

from django.http import Http404, HttpResponseBase

from smellsort.cardsort.plots import saturation_curve
from smellsort.cardsort.report import FIGURES, TABLES, saturation_table
from taxonomy.analysis.results import Results
from workspace.web.downloads import download

FIGURE_FORMATS = ("svg", "pdf")


def result_file(results: Results, name: str, file_format: str, count: int | None) -> HttpResponseBase:
    if name == "saturation" and file_format == "csv":
        content = saturation_table(results.saturation(count))
    elif name == "saturation" and file_format in FIGURE_FORMATS:
        content = saturation_curve(results.saturation(count), file_format=file_format)
    elif name in TABLES and file_format == "csv":
        content = TABLES[name](results.analysis, count)
    elif name in FIGURES and file_format in FIGURE_FORMATS:
        titles = {key: card.title for key, card in results.named.items()}
        content = FIGURES[name](results.analysis, count=count, titles=titles, file_format=file_format)
    else:
        raise Http404
    return download(content, f"{results.iteration} {name}.{file_format}")
