"""The sections of the report, in the order of the questions that reviewers ask."""

from typing import Any

from annotator.labels.states import Settlement
from corpus.contents import statements
from corpus.contents.disclosure import Disclosure
from corpus.contents.options import REPEAT_RULES, RepeatRule
from corpus.report.parts import Part, Table, table
from corpus.splits.stratify import SPLITS
from smellsort.codebook.lineage import State

_SETTLEMENTS = {
    **{way.value: way.label for way in Settlement},
    Settlement.OVERRULED.value: "Raters agreed, and an expert overruled them",
    Settlement.UNRESOLVED.value: "Unresolved: still disputed",
    State.REVIEW.value: "Unresolved: had a code that was since split or redefined",
}


def sections(disclosure: Disclosure) -> list[tuple[str, Part]]:
    frozen = {name: Part.from_json(part) for name, part in disclosure.provenance.items()}
    notes = [statements.summary(disclosure), *statements.edition_notes(disclosure), *statements.label_notes(disclosure)]
    return [
        ("This release", Part(notes)),
        ("Data and filters", Part([], [sources_table(disclosure)]) + frozen["filters"]),
        ("Sampling", frozen["sampling"]),
        ("How the taxonomy came about", frozen["taxonomy"]),
        ("Decision rules", _rules(disclosure)),
        ("Who rated, and how independently", frozen["rating"] + Part([], [_raters_table(disclosure)])),
        ("Agreement", frozen["agreement"]),
        ("How disputes were settled", _disputes(disclosure) + frozen["verdicts"]),
        ("Splits", _splits(disclosure)),
        ("Models", _models(disclosure) + frozen["models"]),
    ]


def sources_table(disclosure: Disclosure) -> Table:
    rows = [
        [
            s["name"],
            s["format"],
            s["licence"] or "not stated",
            statements.TERMS[s["terms"]],
            "yes" if s["has_text"] else "no",
        ]
        for s in disclosure.sources
    ]
    return table("Sources", ["Source", "Format", "Licence", "Terms", "Text in this edition"], rows)


def positives_table(counts: dict[str, Any]) -> Table:
    rows = [
        [code["name"], *(code["positives"][split] for split in SPLITS), code["unresolved"], code["not_assessed"]]
        for code in counts["codes"]
    ]
    for name, label in (("turns", "All settled turns"), ("conversations", "Conversations")):
        rows.append([label, *(counts["splits"][split][name] for split in SPLITS), "", ""])
    headers = ["Code", *(split.capitalize() for split in SPLITS), "Unresolved", "Not assessed"]
    return table("Turns on which each code is present, by split", headers, rows)


def _rules(disclosure: Disclosure) -> Part:
    book = disclosure.book
    rows = [[code.name, code.definition, code.use_when, code.avoid_when] for code in book.labels]
    guidance = [paragraph for paragraph in book.guidance.split("\n\n") if paragraph.strip()]
    rules = table("Codes and their rules", ["Code", "Definition", "Use when", "Do not use when"], rows)
    return Part([*guidance, "The examples are in codebook/codebook.html."], [rules])


def _raters_table(disclosure: Disclosure) -> Table:
    rows = [
        [name, ", ".join(each["annotators"]), each["ratings"]]
        for name, each in disclosure.manifest["agreement"].items()
    ]
    return table("Raters whose work counts in agreement", ["Round", "Raters", "Ratings of turns"], rows)


def _disputes(disclosure: Disclosure) -> Part:
    settled_by = disclosure.manifest["counts"]["settled_by"]
    paragraphs = [
        "A turn counts as settled if its raters agreed on every code, or if an expert decided it. An expert's verdict "
        "does not change the raters' own labels. Unresolved turns are released separately and are never counted as "
        "clean. Their undisputed codes are included in the table turn_codes.",
        "Majority vote was chosen for some turns."
        if settled_by.get(Settlement.MAJORITY)
        else "Majority vote was not used.",
        REPEAT_RULES[RepeatRule(disclosure.options.repeats)],
    ]
    rows = [[label, settled_by[way]] for way, label in _SETTLEMENTS.items() if way in settled_by]
    return Part(paragraphs, [table("How turns were settled", ["Outcome", "Turns"], rows)])


def _splits(disclosure: Disclosure) -> Part:
    options = disclosure.options
    method = (
        "Whole conversations were assigned to the training, validation and test splits, with the seed "
        f"{options.seed}. The target was {'/'.join(map(str, options.shares))} percent of the turns, and the same "
        "shares of the turns with each code. Conversations that share an id, their whole text, a long prompt or a long "
        "turn were treated as duplicates and kept in the same split. A conversation that was in an earlier release of "
        "the project stayed in its earlier split, together with its duplicates."
    )
    return Part([method], [positives_table(disclosure.manifest["counts"])])


def _models(disclosure: Disclosure) -> Part:
    models = disclosure.manifest["models"]
    if not models:
        return Part(["No model rated a turn of this release."])
    rows = [[pseudonym, disclosure.text(name)] for pseudonym, name in models.items()]
    return Part([], [table("Model raters", ["In the files", "Model"], rows)])
