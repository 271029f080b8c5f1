"""The chats under a list of paths."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from smellsort.chat import Conversation
from smellsort.errors import InputError
from smellsort.readers.metadata import Keeper
from smellsort.readers.records import WHOLE_FILE, Skip
from smellsort.readers.walk import ChatReader, is_litter

# Skips wait for the first conversation, so that a file with none gives one error and not a list of warnings.
_SKIPS_HELD_BACK = 200


def read_chats(
    *paths: Path | str, format: str | None = None, mapping: Mapping[str, str] | None = None, keep: Iterable[str] = ()
) -> Iterator[Conversation | Skip]:
    """The conversations of files, archives and folders, with a `Skip` for each piece of input that cannot be used.

    `keep` names the other columns or keys that become metadata.
    Raises InputError if a path does not exist, or at the end if there was no conversation at all.
    """
    reader, has_chats = ChatReader(format, mapping or {}, keeper=Keeper(tuple(keep))), False
    held: list[Skip] = []
    files = [(path, list(files_under(Path(path)))) for path in paths]
    for path, found in files:
        for file in found:
            for item in reader.read_path(file, is_named=file == Path(path)):
                if isinstance(item, Skip) and not has_chats and len(held) < _SKIPS_HELD_BACK:
                    held.append(item)
                    continue
                if not has_chats and isinstance(item, Conversation):
                    has_chats = True
                    yield from held
                yield item
    if not has_chats:
        raise nothing_found(", ".join(map(str, paths)), held or reader.empty_files)
    yield from reader.unexplained_empty_files()


def nothing_found(name: str, skips: list[Skip]) -> InputError:
    causes = [skip.reason if (skip.file, skip.where) == (name, WHOLE_FILE) else str(skip) for skip in skips[:3]]
    return InputError(" ".join([f"No conversations were found in {name}.", *causes]))


def files_under(path: Path) -> Iterator[Path]:
    if path.is_dir():
        files = (file for file in path.rglob("*") if file.is_file() and not is_litter(file.relative_to(path).parts))
        yield from sorted(files, key=lambda file: file.parts)
    elif path.is_file():
        yield path
    else:
        raise InputError(f"{path} is not a file or a folder." if path.exists() else f"{path} does not exist.")
