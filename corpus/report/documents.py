"""The methods report as HTML and Markdown, and its tables as LaTeX."""

from collections.abc import Iterator

from django.template.loader import render_to_string

from corpus.contents.disclosure import Disclosure
from corpus.report.parts import Listing, Part, Table
from corpus.report.sections import sections
from smellsort.tables import markdown_escape

Sections = list[tuple[str, Part]]


def report_files(disclosure: Disclosure) -> Iterator[tuple[str, str]]:
    title, parts = f"Methods of {disclosure.title}", sections(disclosure)
    yield "report.html", render_to_string("corpus/report.html", {"title": title, "sections": parts})
    yield "report.md", "\n".join(_markdown(title, parts))
    tables = (table for _, part in parts for table in part.tables)
    latex = (table.latex(f"tab:methods-{number}") for number, table in enumerate(tables, start=1))
    yield (
        "tables.tex",
        "\n".join(["% These tables need the booktabs package, and a long one also longtable.\n", *latex]),
    )


def _markdown(title: str, parts: Sections) -> Iterator[str]:
    yield f"# {markdown_escape(title)}\n"
    for heading, part in parts:
        yield f"## {heading}\n"
        yield from (f"{markdown_escape(paragraph)}\n" for paragraph in part.paragraphs)
        blocks: list[Table | Listing] = [*part.tables, *part.listings]
        yield from (f"**{markdown_escape(block.caption)}**\n\n{block.markdown()}" for block in blocks)
