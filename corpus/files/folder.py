"""Writes an edition as a folder, and packs that as a zip."""

import hashlib
import json
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path
from typing import IO, Any

from django.conf import settings

from corpus.contents.disclosure import Disclosure
from corpus.files.card import dataset_card
from corpus.files.croissant import croissant
from corpus.files.tables import Table, write_tables
from corpus.models import Edition, Release
from corpus.report.documents import report_files
from smellsort.errors import RefusedError
from taxonomy.versions.documents import codebook_file

CHECKSUMS, DESCRIPTION = "SHA256SUMS", "release.json"
_FOLDERS = ("data", "tables", "spreadsheets", "fine-tuning", "codebook", "methods")
_STAGING = ".smellsort-export-"


def write_edition(release: Release, edition: Edition, folder: Path, progress: Callable[[int], None]) -> None:
    """Into an empty folder. `progress` hears how many conversations are written."""
    for name in _FOLDERS:
        (folder / name).mkdir()
    disclosure = Disclosure(release, edition)
    tables = write_tables(disclosure, folder, progress)
    for name, content in _documents(disclosure, tables):
        (folder / name).write_bytes(content)
    with ThreadPoolExecutor(settings.PROCESSES) as pool:
        hashes = dict(zip(names := _names(folder), pool.map(_hash, (folder / name for name in names)), strict=True))
    (folder / "croissant.json").write_bytes(_json(croissant(disclosure, tables, hashes)))
    hashes["croissant.json"] = _hash(folder / "croissant.json")
    (folder / CHECKSUMS).write_bytes("".join(f"{hashes[name]}  {name}\n" for name in sorted(hashes)).encode())


def check_destination(folder: Path) -> None:
    """A release may replace an earlier one, and stand beside other files, but overwrites nothing else."""
    if folder.exists() and not folder.is_dir():
        raise RefusedError(f"{folder} is a file. Give a folder.")
    ours = _earlier_files(folder)
    found = [name for part in _FOLDERS for name in (f"{part}/{inner}" for inner in _names(folder / part))]
    found += [name for name in ("README.md", "croissant.json", DESCRIPTION, CHECKSUMS) if (folder / name).exists()]
    if foreign := [name for name in found if name not in ours and not Path(name).name.startswith(".")]:
        raise RefusedError(f"{folder} holds {foreign[0]}, which is not from a release. Choose an empty or new folder.")


def export_edition(release: Release, edition: Edition, folder: Path) -> None:
    """Nothing of an earlier release in the folder is touched until the new one is whole, and none of it remains."""
    check_destination(folder)
    folder.mkdir(parents=True, exist_ok=True)
    for abandoned in folder.glob(f"{_STAGING}*"):
        shutil.rmtree(abandoned)
    with tempfile.TemporaryDirectory(prefix=_STAGING, dir=folder) as name:
        staged = Path(name)
        write_edition(release, edition, staged, lambda done: None)
        for earlier in _earlier_files(folder) - {CHECKSUMS}:
            (folder / earlier).unlink(missing_ok=True)
        # The list goes first, so that a run which is killed now leaves files that the next one knows.
        for file in sorted(_names(staged), key=lambda file: file != CHECKSUMS):
            (folder / file).parent.mkdir(exist_ok=True)
            (staged / file).replace(folder / file)


def pack(folder: Path, stream: IO[bytes]) -> None:
    with zipfile.ZipFile(stream, "w") as archive:
        for name in _names(folder):
            member = zipfile.ZipInfo(name)
            member.compress_type, member.create_system = zipfile.ZIP_DEFLATED, 0
            member.file_size = (folder / name).stat().st_size
            with (folder / name).open("rb") as source, archive.open(member, "w") as target:
                shutil.copyfileobj(source, target)


def _documents(disclosure: Disclosure, tables: list[Table]) -> Iterator[tuple[str, bytes]]:
    yield "README.md", dataset_card(disclosure, tables).encode()
    yield DESCRIPTION, _json(_description(disclosure))
    yield "recompute_kappa.py", files("corpus.files").joinpath("recompute_kappa.py").read_text("utf-8").encode()
    for number, book in disclosure.codebooks.items():
        stem = "codebook" if book is disclosure.book else f"version-{number}"
        for file_format in ("html", "json", "csv", "qdc"):
            title = f"{book.name} v{number}, from {disclosure.title}"
            yield f"codebook/{stem}.{file_format}", codebook_file(book, file_format, title=title)
    for name, text in report_files(disclosure):
        yield f"methods/{name}", text.encode()


def _description(disclosure: Disclosure) -> dict[str, Any]:
    manifest = disclosure.manifest
    told = ("digest", "date", "software", "options", "taxonomy_version", "rounds", "models", "counts", "agreement")
    edition = {"name": manifest["name"], "edition": disclosure.edition.value, "masked": disclosure.is_masked}
    return edition | {"sources": disclosure.sources} | {name: manifest[name] for name in told}


def _json(document: object) -> bytes:
    return (json.dumps(document, ensure_ascii=False, indent=2) + "\n").encode()


def _names(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _earlier_files(folder: Path) -> set[str]:
    """The files of the release that the folder holds, if it holds one."""
    checksums = folder / CHECKSUMS
    lines = checksums.read_text("utf-8", "replace").splitlines() if checksums.is_file() else []
    listed = {line.partition("  ")[2] for line in lines}
    if not listed >= {DESCRIPTION, "recompute_kappa.py"}:
        return set()
    inside = {f"{part}/{name}" for part in _FOLDERS for name in _names(folder / part)}
    return {CHECKSUMS, *listed & {*inside, *(path.name for path in folder.iterdir() if path.is_file())}}
