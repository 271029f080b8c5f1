import unicodedata
from collections.abc import Iterable


def spelled_alike(names: Iterable[str]) -> list[tuple[str, str]]:
    """The names that differ only in letter case, letter width or a final full stop."""
    first: dict[str, str] = {}
    pairs = [
        (first.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name), name) for name in names
    ]
    return [(one, other) for one, other in pairs if one != other]
