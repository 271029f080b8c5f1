"""The edits of a codebook in the making. Each gives a new draft and keeps track of where its codes came from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from smellsort.codebook.lineage import Origins, Share
from smellsort.codebook.tree import Code, Codebook, make_key
from smellsort.errors import InputError


@dataclass(frozen=True)
class Draft:
    """`origins` is as in `Revision`. `published_keys` may be on labels, so no new code may take one of them."""

    book: Codebook
    origins: Mapping[str, Origins] = field(default_factory=dict)
    published_keys: frozenset[str] = frozenset()

    def code(self, key: str) -> Code:
        if key not in self.book:
            raise InputError(f"There is no code “{key}” in this draft.")
        return self.book[key]

    def new_key(self, name: str) -> str:
        return make_key(name, self.published_keys | {code.key for code in self.book.codes})

    def add(self, code: Code) -> "Draft":
        return self._with([*self.book.codes, code])

    def edit(self, key: str, **fields: Any) -> "Draft":
        """Changes any field but the key. A new `parent` moves the code with all that is under it."""
        edited = replace(self.code(key), **fields)
        return self._with(edited if code.key == key else code for code in self.book.codes)

    def shift(self, key: str, by: int) -> "Draft":
        """Moves a code up (negative) or down among its siblings."""
        moved = self.code(key)
        siblings = list(self.book.children(moved.parent))
        position = siblings.index(moved)
        siblings.insert(max(position + by, 0), siblings.pop(position))
        return self._with([*siblings, *(code for code in self.book.codes if code.parent != moved.parent)])

    def remove(self, key: str) -> "Draft":
        """What was under the code moves up a level."""
        return self._with(self._without(key, heir=self.code(key).parent))

    def merge(self, key: str, into: str) -> "Draft":
        """`into` takes over the code's labels, examples and children, and keeps its own name and rules."""
        source, target = self.code(key), self.code(into)
        if source in self.book.path(into):
            raise InputError(f"“{source.name}” cannot be merged into itself or into a code under it.")
        origins: dict[str, Share] = dict(self._origins(target))
        for earlier, share in self._origins(source).items():
            origins[earlier] = "whole" if origins.get(earlier) == "whole" else share
        for category in [*self._categories(target), *self._categories(source), key]:
            origins.setdefault(category, "category")
        examples = tuple(dict.fromkeys(target.examples + source.examples))
        merged = replace(target, examples=examples, codable=target.codable or source.codable)
        codes = (merged if code.key == into else code for code in self._without(key, heir=into))
        return self._with(codes, {into: origins} if origins else {})

    def split(self, key: str, names: Sequence[str]) -> "Draft":
        """The code becomes a category over its parts, each of which starts from its rules."""
        whole = self.code(key)
        if not whole.codable:
            raise InputError(f"“{whole.name}” is a category already. Add codes under it.")
        if len({name.casefold() for name in names}) < max(len(names), 2):
            raise InputError("Name at least two parts, each differently.")
        shares: dict[str, Share] = dict.fromkeys(self._origins(whole), "part")
        draft = self.edit(key, codable=False)
        for name in names:
            part = replace(whole, key=draft.new_key(name), name=name, parent=key, examples=())
            draft = draft._with([*draft.book.codes, part], {part.key: shares})
        return draft

    def _origins(self, code: Code) -> Origins:
        # A code that no earlier version has is named too: a merge with it leaves earlier turns not assessed.
        labels = {key: share for key, share in self.origins.get(code.key, {}).items() if share != "category"}
        return (labels or {code.key: "whole"}) if code.codable else {}

    def _categories(self, code: Code) -> list[str]:
        return [key for key, share in self.origins.get(code.key, {}).items() if share == "category"]

    def _without(self, key: str, *, heir: str) -> list[Code]:
        kept = (code for code in self.book.codes if code.key != key)
        return [replace(code, parent=heir) if code.parent == key else code for code in kept]

    def _with(self, codes: Iterable[Code], origins: Mapping[str, Origins] | None = None) -> "Draft":
        book = replace(self.book, codes=tuple(codes))
        if len(namesakes(book)) > len(namesakes(self.book)):
            refuse_namesakes(book)
        known = {**self.origins, **(origins or {})}
        return replace(self, book=book, origins={key: shares for key, shares in known.items() if key in book})


def namesakes(book: Codebook) -> list[Code]:
    """The codes that have the name of an earlier sibling."""
    first: dict[tuple[str, str], Code] = {}
    return [code for code in book.codes if first.setdefault((code.parent, code.name.casefold()), code) is not code]


def refuse_namesakes(book: Codebook) -> None:
    if found := namesakes(book):
        raise InputError(f"Two codes side by side would be called “{found[0].name}”. Rename one, or merge them.")


def refuse_unanswerable(book: Codebook) -> None:
    for question in book.questions:
        if question.is_exclusive and len(question.codes) < 2:
            raise InputError(f"“{question.name}” takes one answer, so it needs at least two codes to choose from.")
        if question.unit == "session" and (codes := [k for k in question.codes if book[k].needs_earlier_turn]):
            raise InputError(f"“{book[codes[0]].name}” is about a whole session, so it cannot need an earlier turn.")
