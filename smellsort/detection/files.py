from pathlib import Path

from smellsort.errors import InputError


def file_content(path: Path | str) -> bytes:
    """A saved model, a codebook or a file of predictions that the user named."""
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
