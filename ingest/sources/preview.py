"""The first conversations of a source's files, read exactly as the import will read them."""

from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice

from ingest.models import Source, SourceFile
from ingest.sources import licences
from ingest.sources.files import open_file, reader_for
from smellsort.chat import Conversation
from smellsort.errors import InputError
from smellsort.readers import FORMATS, ChatReader, Skip
from smellsort.readers.records import WHOLE_FILE, Found

FILES = 20
CONVERSATIONS = 3
_ITEMS_A_FILE = 10
_RECORD_LIMIT = 2000


@dataclass
class Preview:
    """`headers` are those of a table among the files, and `columns` says what each was taken for."""

    conversations: list[Conversation] = field(default_factory=list)
    skipped: list[Skip] = field(default_factory=list)
    formats: list[str] = field(default_factory=list)
    headers: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)
    licence: str = ""
    sharing: str = ""
    keepable: dict[str, str] = field(default_factory=dict)  # The other columns and keys, each with an example.


def preview(source: Source) -> Preview:
    reader = reader_for(source, record_limit=_RECORD_LIMIT)
    found = [item for file in source.files.all()[:FILES] for item in _first_items(reader, file)]
    licence, sharing = licences.terms(reader.formats_seen, source.options.get("licence", ""))
    return Preview(
        [item for item in found if isinstance(item, Conversation)][:CONVERSATIONS],
        [item for item in found if isinstance(item, Skip)] + reader.unexplained_empty_files(),
        [known.title for known in FORMATS.values() if known.name in reader.formats_seen],
        reader.table_headers,
        reader.table_columns,
        licence,
        sharing,
        reader.keeper.offered,
    )


def _first_items(reader: ChatReader, file: SourceFile) -> list[Found]:
    try:
        with open_file(file) as stream, closing(reader.read(stream, file.name)) as items:
            return list(islice(items, _ITEMS_A_FILE))
    except InputError as error:
        return [Skip(WHOLE_FILE, str(error), file.name)]
