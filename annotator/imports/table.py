"""Reading a sheet of labels into ratings in the taxonomy's codes."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import TextChoices

from annotator.imports.layout import LabelLayout, is_label_studio, label_layout, parts_of
from annotator.imports.translation import IGNORE, Translator
from smellsort.agreement.json_rows import SESSION
from smellsort.agreement.layouts import POTATO, TICKS
from smellsort.agreement.sheets import NO_LABEL, Cell, Sheet
from smellsort.codebook.questions import session_codes
from smellsort.encoding import storable
from smellsort.errors import InputError
from smellsort.readers import Skip
from smellsort.tables.rows import whole_number
from workspace.names import checked_name


class Blank(TextChoices):
    """What a row with no label says."""

    REPORT = "report", "Report it, and store nothing"
    CLEAN = "clean", "The turn was rated, and has no code"
    UNRATED = "unrated", "The turn was not rated"


class Rated(NamedTuple):
    conversation: str
    turn: int | None  # As the file numbers it. None for the session.
    rater: str


class Finding(NamedTuple):
    where: str
    code_key: str
    earlier_turn: str
    quote: str
    note: str


@dataclass
class FileRating:
    """`covered` is None unless its own rows say which codes they judged."""

    places: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    covered: set[str] | None = None
    says_clean: bool = False
    has_unknown: bool = False

    @property
    def keys(self) -> set[str]:
        return {finding.code_key for finding in self.findings}


@dataclass
class LabelFile:
    """The usable ratings, and why anything else was left out."""

    name: str
    ratings: dict[Rated, FileRating] = field(default_factory=dict)
    problems: dict[tuple[str, str], None] = field(default_factory=dict)
    unknown: Counter[str] = field(default_factory=Counter)
    named_codes: list[str] = field(default_factory=list)  # What its columns are named after, if all of them are.
    # In a file that holds its chats too: by id, the turn, prompt and reply of each row.
    texts: dict[str, list[tuple[int | None, str, str]]] = field(default_factory=dict)

    def report(self, where: str, reason: str) -> None:
        self.problems[where, reason] = None

    def skip(self, rated: Rated, reason: str) -> None:
        for where in self.ratings.pop(rated, FileRating()).places:
            self.report(where, reason)

    @property
    def skipped(self) -> list[Skip]:
        ordered = sorted(self.problems, key=lambda problem: (len(problem[0]), problem[0]))
        return [Skip(where, reason, self.name) for where, reason in ordered]


def read_labels(
    sheet: Sheet, translator: Translator, *, mapping: Mapping[str, str], annotator: str, blank: str
) -> LabelFile:
    if not sheet.rows:
        return LabelFile(sheet.name, problems=dict.fromkeys((skip.where, skip.reason) for skip in sheet.skipped))
    layout = label_layout(sheet, mapping, translator, has_rater=bool(annotator))
    # Label Studio writes a row only for a task that was annotated.
    blank = Blank.CLEAN if blank == Blank.REPORT and is_label_studio(sheet) else blank
    return _Reader(sheet, layout, translator, annotator, blank).read()


class _Said(NamedTuple):
    """What one rater's cells in a row say."""

    keys: list[str]
    unknown: list[str]
    covered: set[str] | None
    says_clean: bool


class _Reader:
    def __init__(self, sheet: Sheet, layout: LabelLayout, translator: Translator, annotator: str, blank: str) -> None:
        self.sheet, self.layout, self.translator = sheet, layout, translator
        self.annotator, self.blank = annotator, blank
        self.file = LabelFile(sheet.name, problems=dict.fromkeys((skip.where, skip.reason) for skip in sheet.skipped))
        self.of_session = session_codes(translator.book.questions)
        self.tick_labels = {at: sheet.headers[at].replace(POTATO, ": ") for at in layout.ticks}
        # Where a sheet spells out its noes, an empty cell is no answer.
        cells = (str(cells[at]).casefold() for _, cells in sheet.rows for at in layout.ticks)
        self.spells_out_no = any(cell and TICKS.get(cell) is False for cell in cells)
        self.conversation, self.position = "", Counter[str]()

    def read(self) -> LabelFile:
        spoiled: dict[Rated, str] = {}
        for (where, cells), untidied in zip(self.sheet.rows, self.sheet.untidied, strict=True):
            rated = None
            try:
                for rated, columns in self._rated(cells):
                    self._note_texts(rated, cells)
                    self._add(rated, self._said(cells, columns), where, untidied)
            except InputError as error:
                self.file.report(where, str(error))
                if rated:
                    spoiled.setdefault(rated, where)
        for skip, cells in zip(self.sheet.skipped, self.sheet.broken, strict=False):
            spoiled |= dict.fromkeys(self._probably_rated(cells), skip.where)
        for rated, where in spoiled.items():
            # With the rest stored, the code of the bad row would count as judged absent.
            self.file.skip(rated, f"Left out with {where}, which is part of the same rating.")
        self._complete_sessions()
        for rated, rating in list(self.file.ratings.items()):
            if rating.says_clean and rating.findings:
                self.file.skip(rated, f"{rated.rater} gave this turn both {NO_LABEL} and a code.")
        self.file.named_codes = self._named_codes()
        return self.file

    def _text(self, cells: Sequence[object], key: str) -> str:
        value = cells[self.layout.found[key]] if key in self.layout.found else None
        return "" if value is None or isinstance(value, list | dict) else storable(str(value))

    def _rated(self, cells: Sequence[Cell]) -> Iterator[tuple[Rated, Sequence[int]]]:
        """Whose labels the row holds, and in which columns."""
        layout = self.layout
        conversation = "-".join(str(cells[at]) for at in layout.ids if cells[at])
        # A table of chats may give the id on a chat's first row only.
        self.conversation = conversation or (self.conversation if layout.holds_chats else "")
        if not self.conversation:
            raise InputError("The conversation's id is empty.")
        self.position[self.conversation] += 1
        text = self._text(cells, "turn")
        turn = None if text in ("", SESSION) else whole_number(text)
        if turn is None and text not in ("", SESSION):
            raise InputError(f"The turn must be a whole number, not “{text[:40]}”.")
        if "turn" not in layout.found and layout.holds_chats:
            turn = self.position[self.conversation]
        columns = {self.sheet.headers[at]: [at] for at in layout.raters if cells[at]}
        if not layout.raters:
            columns = {self.annotator or self._text(cells, "annotator"): list(layout.labels)}
        for rater, own in columns.items():
            yield Rated(self.conversation, turn, checked_name(rater, "annotator", limit=200)), own

    def _probably_rated(self, cells: Sequence[Cell]) -> list[Rated]:
        """Whose rating a broken line belongs to, where its first cells still tell."""
        try:
            return [rated for rated, _ in self._rated(cells)]
        except InputError:
            return []

    def _note_texts(self, rated: Rated, cells: Sequence[Cell]) -> None:
        if self.layout.holds_chats and (prompt := self._text(cells, "prompt")):
            self.file.texts.setdefault(rated.conversation, []).append((rated.turn, prompt, self._text(cells, "answer")))

    def _said(self, cells: Sequence[Cell], columns: Sequence[int]) -> _Said:
        given = [(part, self.sheet.headers[at]) for at in columns for part in parts_of(cells[at])]
        ticks = self._ticks(cells)
        given += [(label, "") for label, is_ticked in ticks.items() if is_ticked]
        translated = [self.translator.translate(*each) for each in given]
        covered = None
        if "covered" in self.layout.found or (self.layout.ticks and not self.layout.labels):
            listed = parts_of(cells[self.layout.found["covered"]]) if "covered" in self.layout.found else ()
            covered = {key for label in (*listed, *ticks) for key in self.translator.translate(label)[0] if key}
        keys = [key for found, _ in translated for key in found]
        return _Said(
            keys=keys if given or not ticks else [IGNORE],
            unknown=[label for _, unknown in translated for label in unknown],
            covered=covered or None,
            says_clean=[label.lower() for label, _ in given] == [NO_LABEL],
        )

    def _ticks(self, cells: Sequence[Cell]) -> dict[str, bool]:
        """The labels whose columns say yes or no."""
        if not any(cells[at] for at in self.tick_labels):
            return {}
        ticks = {}
        for at, label in self.tick_labels.items():
            text, header = str(cells[at]).casefold(), self.sheet.headers[at]
            if text not in TICKS and POTATO not in header:
                raise InputError(f"“{header[:40]}” must be 1 or 0, yes or no, and not “{text[:40]}”.")
            if text or not self.spells_out_no:
                ticks[label] = TICKS.get(text, True)
        return ticks

    def _add(self, rated: Rated, said: _Said, where: str, untidied: Sequence[object]) -> None:
        if not (said.keys or said.unknown):
            if self.blank == Blank.REPORT:
                raise InputError(
                    f"The label is empty. Write {NO_LABEL} for a turn that was rated and has no code, "
                    "or say what such rows mean (--blank)."
                )
            if self.blank == Blank.UNRATED:
                return
            said = said._replace(keys=[IGNORE])
        of_turn = [key for key in said.keys if key not in self.of_session]
        if rated.turn is None and (any(of_turn) or not self.of_session):
            raise InputError("The turn is empty.")
        for label in said.unknown:
            self.file.unknown[label] += 1
            self.file.report(where, self.translator.complaint(label))
        evidence = [self._text(untidied, key) for key in ("earlier_turn", "quote", "note")]
        judges_turn = said.covered is not None and bool(said.covered - self.of_session)
        if rated.turn is not None and (of_turn or said.unknown or judges_turn):
            self._extend(rated, said, where, of_turn, evidence)
        of_session = [key for key in said.keys if key in self.of_session]
        if rated.turn is None or of_session or self.of_session.intersection(said.covered or ()):
            said = said._replace(says_clean=said.says_clean and rated.turn is None)
            self._extend(rated._replace(turn=None), said, where, of_session, ["", "", ""] if of_turn else evidence)

    def _extend(self, rated: Rated, said: _Said, where: str, keys: list[str], evidence: list[str]) -> None:
        rating = self.file.ratings.setdefault(rated, FileRating())
        earlier_turn, quote, note = evidence
        rating.places.append(where)
        rating.findings += [Finding(where, key, earlier_turn.strip(), quote, note.strip()) for key in keys if key]
        rating.notes += [note.strip()] if note.strip() and not any(keys) else []
        rating.says_clean |= said.says_clean
        rating.has_unknown |= bool(said.unknown)
        if said.covered is not None:
            rating.covered = said.covered.union(rating.covered or ())

    def _complete_sessions(self) -> None:
        """Where the turns' rows carry the session's codes, a session that has none of them was judged too."""
        ratings = self.file.ratings
        on_turns = {where for rated in ratings if rated.turn is not None for where in ratings[rated].places}
        if any(on_turns.intersection(ratings[rated].places) for rated in ratings if rated.turn is None):
            for rated, rating in list(ratings.items()):
                if rating.covered is None:
                    ratings.setdefault(rated._replace(turn=None), FileRating(has_unknown=rating.has_unknown))

    def _named_codes(self) -> list[str]:
        categories = [self.translator.category(self.sheet.headers[at]) for at in self.layout.labels]
        if self.layout.raters or not all(categories):
            return []
        ticked = (self.translator.key(label) for label in self.tick_labels.values())
        return [*(category.key for category in categories if category), *filter(None, ticked)]
