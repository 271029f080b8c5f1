"""Croissant 1.1 metadata: each file with its hash, and the Parquet tables as record sets."""

from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

from corpus.contents import statements
from corpus.contents.disclosure import Disclosure
from corpus.files.columns import Column
from corpus.files.tables import Table

_CROISSANT_TERMS = (
    *("arrayShape", "citeAs", "column", "containedIn", "equivalentProperty", "extract", "field", "fileObject"),
    *("fileProperty", "fileSet", "format", "includes", "isArray", "isLiveDataset", "jsonPath", "key", "md5"),
    *("parentField", "path", "recordSet", "references", "regex", "repeated", "replace", "samplingRate", "separator"),
    *("source", "subField", "transform"),
)
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    **{term: {"@id": f"cr:{term}", "@type": "@json"} for term in ("data", "examples")},
    **{term: f"cr:{term}" for term in _CROISSANT_TERMS},
}
_MEDIA_TYPES = {
    ".parquet": "application/x-parquet",
    ".jsonl": "application/jsonlines",
    ".json": "application/json",
    ".csv": "text/csv",
    ".html": "text/html",
    ".md": "text/markdown",
    ".qdc": "application/xml",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_DATA_TYPES = {
    "text": "sc:Text",
    "texts": "sc:Text",
    "integer": "sc:Integer",
    "number": "sc:Float",
    "boolean": "sc:Boolean",
}


def croissant(disclosure: Disclosure, tables: list[Table], hashes: Mapping[str, str]) -> dict[str, Any]:
    manifest, options = disclosure.manifest, disclosure.options
    notes = [statements.summary(disclosure), *statements.edition_notes(disclosure), *statements.label_notes(disclosure)]
    return {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.1",
        "name": disclosure.title,
        "description": " ".join(notes),
        "license": statements.licences(disclosure) or ["Not stated"],
        "url": options.url or f"urn:sha256:{manifest['digest']}",
        "creator": {"@type": "sc:Organization", "name": options.creator or "Not stated"},
        "datePublished": manifest["date"],
        "version": "1.0.0",
        "distribution": [_file(path, digest) for path, digest in hashes.items()],
        "recordSet": [_record_set(table) for table in tables if table.rows and table.fits_a_sheet],
    }


def _file(path: str, digest: str) -> dict[str, str]:
    media_type = _MEDIA_TYPES.get(PurePosixPath(path).suffix, "text/plain")
    return {
        "@type": "cr:FileObject",
        "@id": path,
        "name": path,
        "contentUrl": path,
        "encodingFormat": media_type,
        "sha256": digest,
    }


def _record_set(table: Table) -> dict[str, Any]:
    fields = [_field(table, column) for column in table.columns if isinstance(column.kind, str)]
    return {
        "@type": "cr:RecordSet",
        "@id": table.name,
        "name": table.name,
        "description": table.description,
        "field": fields,
    }


def _field(table: Table, column: Column) -> dict[str, Any]:
    field: dict[str, Any] = {
        "@type": "cr:Field",
        "@id": f"{table.name}/{quote(column.name)}",
        "name": column.name,
        "description": column.description,
        "dataType": _DATA_TYPES[str(column.kind)],
        "source": {"fileObject": {"@id": table.path("parquet")}, "extract": {"column": column.name}},
    }
    return field | {"isArray": True, "arrayShape": "-1"} if column.kind == "texts" else field
