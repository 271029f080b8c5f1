"""What an edition shows of a release. Every text passes through here on its way into a file."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from corpus.contents.masker import Masker, with_texts
from corpus.contents.options import Options
from corpus.contents.public import PUBLIC_REPORT_PARTS
from corpus.contents.reading import released_conversations
from corpus.contents.records import Record, erase_words
from corpus.contents.terms import WITHDRAWN, strictest
from corpus.models import Edition, Release
from ingest.models import Source
from smellsort import chat
from smellsort.codebook import Code, Codebook, Example
from smellsort.codebook.json_file import from_document
from smellsort.masking import mask


@dataclass(frozen=True)
class Shown:
    """A conversation as an edition shows it. Where its text is `withheld`, `hashes` has one for each turn."""

    record: Record
    split: str
    system: str
    turns: dict[int, chat.Turn]
    withheld: str
    hashes: dict[int, str]
    # Actions are read from the stored steps and masked afterwards, so that the offsets of marks hold.
    stored: dict[int, chat.Turn] = field(default_factory=dict)
    hide: Callable[[str], str] = str


class Disclosure:
    def __init__(self, release: Release, edition: Edition) -> None:
        self.release, self.edition, self.manifest = release, edition, release.manifest
        self.options = Options(**self.manifest["options"])
        self.is_public = edition == Edition.PUBLIC
        self.is_masked = self.is_public or not self.options.unmasked
        self.title = f"{release.name} ({edition} edition)"

    def withholds(self, terms: str) -> bool:
        if self.is_public:
            return terms != Source.Sharing.PUBLIC
        return terms == WITHDRAWN or (terms == Source.Sharing.FORBIDDEN and not self.options.restricted_text)

    def text(self, text: str) -> str:
        return mask(text) if self.is_masked else text

    def tree(self, value: Any) -> Any:
        """A JSON value with each text masked."""
        return with_texts(value, self.text)

    @cached_property
    def sources(self) -> list[dict[str, Any]]:
        """An internal file's name or licence can tell as much as its text, so the public edition numbers it."""
        shown = []
        for number, source in enumerate(self.manifest["sources"], start=1):
            terms = source["terms"]
            is_named = not self.is_public or terms == Source.Sharing.PUBLIC
            shown.append(
                {
                    "name": self.text(source["name"]) if is_named else f"source {number}",
                    "format": source["format"],
                    "licence": source["licence"] if is_named or terms == Source.Sharing.FORBIDDEN else "",
                    "terms": terms,
                    "is_simulated": source["is_simulated"],
                    "has_text": not self.withholds(terms),
                }
            )
        return shown

    @cached_property
    def metadata_names(self) -> list[str]:
        """Metadata is shown where the text is, so a name that only withheld conversations have is left out."""
        groups = self.manifest.get("metadata", {})
        return [name for name in groups if not all(self.withholds(self._terms(each)) for each in groups[name])]

    @property
    def provenance(self) -> dict[str, Any]:
        """The frozen parts of the methods report."""
        internal = self.manifest["provenance"]
        if not self.is_public:
            return self.tree(internal)
        note = "Only the internal edition has this part. Freeze the release under a new name to publish it."
        listed = {
            name: part if name in PUBLIC_REPORT_PARTS else {"paragraphs": [note], "tables": []}
            for name, part in internal.items()
        }
        return self.tree(self.manifest.get("public_provenance", listed))

    @cached_property
    def codebooks(self) -> dict[int, Codebook]:
        """By version number."""
        books = {document["version"]: from_document(document) for document in self.manifest["codebooks"]}
        return {
            number: Codebook(book.name, tuple(map(self._code, book.codes)), self.text(book.guidance))
            for number, book in books.items()
        }

    @property
    def book(self) -> Codebook:
        return self.codebooks[self.manifest["taxonomy_version"]]

    def conversations(self, positions: Sequence[int]) -> Iterator[Shown]:
        for record, split, conversation in released_conversations(self.release, positions):
            numbers = {number for session in record["sessions"] for number in session["turns"]}
            turns = conversation.session(numbers).turns
            stored = {turn.number: turn for turn in turns}
            terms = self._terms(record["sources"])
            if self.withholds(terms):
                hashes = {} if terms == WITHDRAWN else {turn.number: _text_hash(turn) for turn in turns}
                empty = {turn.number: chat.Turn(turn.number, "", "") for turn in turns}
                yield Shown(erase_words(record), split, "", empty, terms, hashes)
            elif self.is_masked:
                masker = Masker(replace(conversation, turns=turns))
                masked = {turn.number: masker.turn(turn) for turn in turns}
                system = masker.text(conversation.system)
                yield Shown(masker.record(record), split, system, masked, "", {}, stored, masker.text)
            else:
                yield Shown(record, split, conversation.system, stored, "", {}, stored)

    def _terms(self, sources: list[int]) -> str:
        return strictest(self.manifest["sources"][at]["terms"] for at in sources)

    def _code(self, code: Code) -> Code:
        terms = self.manifest["example_terms"]
        kept = (e for e in code.examples if not (e.conversation_id and self.withholds(terms[e.conversation_id])))
        rules: dict[str, Any] = {
            name: self.text(getattr(code, name)) for name in ("definition", "use_when", "avoid_when")
        }
        return replace(code, examples=tuple(map(self._example, kept)), **rules)

    def _example(self, example: Example) -> Example:
        if not self.is_masked:
            return example
        quoted = self.release.project.conversations.named(example.conversation_id)
        masker = Masker(quoted.as_chat() if quoted else chat.Conversation("", ()))
        return replace(example, text=masker.excerpt(example.text), why=masker.remark(example.why))


def _text_hash(turn: chat.Turn) -> str:
    return hashlib.sha256(f"{turn.prompt}\n{turn.reply}".encode()).hexdigest()
