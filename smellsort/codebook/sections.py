"""A code's rules and examples as one text with `[Heading]` lines, for formats that have a single field for them."""

import re
from collections.abc import Iterable, Iterator

from smellsort.codebook.tree import Example
from smellsort.codebook.wording import HEADINGS, example_heading

_EXAMPLE = (
    r"(?P<kind>Example|Counter-example)"
    r"(?: \((?P<model>model-written)?(?:; )?(?:turn (?P<turn>\d{1,9}) of (?P<chat>.+))?\))?"
)
_HEADING = rf"\[(?P<heading>{'|'.join(HEADINGS.values())}|Key|Why|{_EXAMPLE})\]"
_HEADING_LINE = re.compile(rf"^{_HEADING}$", re.MULTILINE)
# A line of the user's own that looks like a heading gets a backslash in front, and loses it again on reading.
_LOOKALIKE = re.compile(rf"^(?=\\*{_HEADING}$)", re.MULTILINE)
_ESCAPE = re.compile(rf"^\\(?=\\*{_HEADING}$)", re.MULTILINE)

Section = tuple[str, str]


def join_sections(lead: str, sections: Iterable[Section]) -> str:
    parts = [_escape(lead), *(f"[{heading}]\n{_escape(text)}" for heading, text in sections if text)]
    return "\n\n".join(part for part in parts if part)


def split_sections(text: str) -> tuple[str, list[Section]]:
    """The text before the first heading, and each heading with its text."""
    text = text.replace("\r\n", "\n")
    headings = list(_HEADING_LINE.finditer(text))
    starts = [0, *(heading.end() for heading in headings)]
    ends = [*(heading.start() for heading in headings), len(text)]
    lead, *bodies = (
        _ESCAPE.sub("", text[start:end].strip("\n").rstrip()) for start, end in zip(starts, ends, strict=True)
    )
    return lead, [(heading["heading"], body) for heading, body in zip(headings, bodies, strict=True)]


def example_sections(examples: Iterable[Example]) -> Iterator[Section]:
    for example in examples:
        yield example_heading(example), example.text
        yield "Why", example.why


def examples_in(sections: list[Section]) -> Iterator[Example]:
    for (heading, text), (next_heading, next_text) in zip(sections, [*sections[1:], ("", "")], strict=False):
        if match := re.fullmatch(_EXAMPLE, heading):
            yield Example(
                text,
                why=next_text if next_heading == "Why" else "",
                counter=match["kind"] != "Example",
                model_written=bool(match["model"]),
                conversation_id=match["chat"] or "",
                turn=int(match["turn"]) if match["turn"] else None,
            )


def _escape(text: str) -> str:
    return _LOOKALIKE.sub(r"\\", text)
