"""A codebook for reading: on a page, on paper, and as files."""

from dataclasses import dataclass

from django.template.loader import render_to_string

from ingest.models import Conversation
from smellsort.codebook import Code, Codebook, Example, write_codebook
from smellsort.codebook.figure import tree_figure
from smellsort.codebook.files import FORMATS
from smellsort.codebook.wording import example_heading
from taxonomy.versions.queries import stamp
from workspace.models import Member
from workspace.web.navigation import project_url

FIGURE_FORMATS = ("svg", "pdf")
FILE_FORMATS = (*FORMATS, "html", *FIGURE_FORMATS)


@dataclass(frozen=True)
class ShownExample:
    example: Example
    heading: str
    stamp: str
    url: str


@dataclass(frozen=True)
class ShownCode:
    code: Code
    parents: tuple[Code, ...]
    examples: list[ShownExample]


def outline(book: Codebook, reader: Member | None = None) -> list[ShownCode]:
    """For a reader who may open conversations, an example links to its turn."""
    pages = _conversation_pages(book, reader) if reader and reader.is_expert else {}

    def shown(example: Example) -> ShownExample:
        page = pages.get(example.conversation_id)
        url = f"{page}#turn-{example.turn}" if page else ""
        return ShownExample(example, example_heading(example), stamp(example), url)

    return [ShownCode(code, book.path(code.key)[:-1], list(map(shown, code.examples))) for code in book.codes]


def _conversation_pages(book: Codebook, reader: Member) -> dict[str, str]:
    keys = {example.conversation_id for code in book.codes for example in code.examples}
    found = Conversation.objects.filter(project=reader.project, key__in=keys).values_list("key", "pk")
    return {key: project_url("conversation", reader.project, pk) for key, pk in found}


def codebook_file(book: Codebook, file_format: str, *, title: str) -> bytes:
    if file_format in FIGURE_FORMATS:
        return tree_figure(book, file_format)
    if file_format == "html":
        context = {"title": title, "book": book, "outline": outline(book)}
        return render_to_string("taxonomy/versions/printable.html", context).encode()
    return write_codebook(book, file_format)
