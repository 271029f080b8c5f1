from pathlib import Path

from smellsort.errors import InputError


def file_content(path: Path | str) -> bytes:
    """A file that the user named, such as a saved model or a codebook."""
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
