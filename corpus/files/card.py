"""The Hugging Face dataset card, which is also the release's README."""

import json
import re
from collections.abc import Iterator

from corpus.contents import statements
from corpus.contents.disclosure import Disclosure
from corpus.files.tables import MOST_WORKBOOK_ROWS, WORKBOOK, Table, fit_a_workbook
from corpus.report.sections import positives_table, sources_table
from corpus.splits.stratify import SPLITS
from smellsort.plurals import counted
from smellsort.tables import markdown_escape, markdown_table

# The Hub takes only identifiers from its own list, and `other` for the rest.
_HUB_LICENCES = (
    *("odc-by", "odbl", "pddl", "mit", "apache-2.0", "bsd-3-clause", "gpl-3.0", "cc0-1.0"),
    *(f"cc-by{terms}-4.0" for terms in ("", "-sa", "-nc", "-nd", "-nc-sa", "-nc-nd")),
)
_OTHER_FILES = (
    ("spreadsheets/*.csv", "The tables, but for sessions. A text that looks like a formula starts with an apostrophe."),
    ("fine-tuning/*.jsonl", "OpenAI chat examples: a session up to a settled turn, and that turn's labels."),
    ("codebook/", "The codes with their rules, to read and to import elsewhere."),
    ("methods/", "The methods report, and its tables in Markdown and LaTeX."),
    ("recompute_kappa.py", "Recomputes each round's kappas from the ratings, with nothing but Python."),
    ("release.json, croissant.json", "The release's settings, counts and agreement; Croissant metadata."),
    ("SHA256SUMS", "Check with sha256sum -c."),
)


def dataset_card(disclosure: Disclosure, tables: list[Table]) -> str:
    # JSON values are YAML too, and need no rules of their own for quoting.
    header = "".join(f"{key}: {_yaml(value)}\n" for key, value in _metadata(disclosure, tables).items())
    return f"---\n{header}---\n\n" + "\n\n".join(part.rstrip("\n") for part in _body(disclosure, tables)) + "\n"


def _yaml(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u2028\u2029\ufffe\uffff]", lambda found: f"\\u{ord(found[0]):04x}", text)


def _metadata(disclosure: Disclosure, tables: list[Table]) -> dict[str, object]:
    # `datasets` cannot load an empty split.
    filled = [table for table in tables if table.rows]
    splits = [{"split": table.name, "path": table.path("parquet")} for table in filled if table.name in SPLITS]
    configs = [{"config_name": "default", "data_files": splits}] if splits else []
    for table in (table for table in filled if table.name not in SPLITS):
        configs.append({"config_name": table.name, "data_files": [{"split": "full", "path": table.path("parquet")}]})
    creators = [] if statements.labelled_by_models_only(disclosure) else ["expert-generated"]
    licences = list(dict.fromkeys(map(_hub_licence, statements.licences(disclosure)))) or ["unknown"]
    return {
        "pretty_name": disclosure.title,
        "license": licences[0] if len(licences) == 1 else licences,
        "annotations_creators": creators + (["machine-generated"] if disclosure.manifest["models"] else []),
        "task_categories": ["text-classification"],
        "tags": ["code", "multi-turn", "interaction-smells"],
        "configs": configs,
    }


def _hub_licence(name: str) -> str:
    key = re.sub(r"[\s_]+", "-", name.lower())
    return next((known for known in _HUB_LICENCES if key in (known, f"{known}-1.0")), "other")


def _body(disclosure: Disclosure, tables: list[Table]) -> Iterator[str]:
    options, manifest = disclosure.options, disclosure.manifest
    yield f"# {markdown_escape(disclosure.title)}"
    yield from map(markdown_escape, [statements.summary(disclosure), *statements.edition_notes(disclosure)])
    yield from map(markdown_escape, statements.label_notes(disclosure))
    yield '```python\nfrom datasets import load_dataset\n\nturns = load_dataset("path/to/this/folder")\n```'
    yield "## Labels"
    yield positives_table(manifest["counts"]).markdown()
    yield "## Sources and licences"
    yield sources_table(disclosure).markdown()
    of_labels = (
        f"The labels are under {options.licence}." if options.licence else "No licence is stated for the labels."
    )
    yield markdown_escape(f"{of_labels} Each text stays under its source's licence. Real chats can be offensive.")
    yield "## Files"
    described = [
        (f"{table.path('jsonl')}, .parquet", f"{table.description} {counted(table.rows, 'row')}.") for table in tables
    ]
    workbook = "The same as the CSV files. A text is cut at Excel's limit of 32,767 characters."
    if not fit_a_workbook(tables):
        workbook = f"Not written: the tables have more than {MOST_WORKBOOK_ROWS:,} rows. Use the CSV files."
    yield markdown_table(["File", "Holds"], [*described, *_OTHER_FILES, (WORKBOOK, workbook)])
    yield "## Columns of the turns"
    yield markdown_table(["Column", "Meaning"], [(c.name, c.description.replace("`", "")) for c in tables[0].columns])
    by = f" by {options.creator}" if options.creator else ""
    yield markdown_escape(
        f"Made{by} with {manifest['software']}; dated {manifest['date']}. Digest: {manifest['digest']}."
    )
