from pathlib import Path

from smellsort.errors import InputError


def create_private_folder(path: Path) -> None:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)


def file_content(path: Path | str) -> bytes:
    """A file that the user named, such as a saved model or a codebook."""
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
