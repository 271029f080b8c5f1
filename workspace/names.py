import unicodedata

from smellsort.errors import InputError


def checked_name(name: str, thing: str, *, limit: int = 100) -> str:
    """A name that someone gave to a project, sample, round or the like, from a page or a command."""
    name = name.strip()
    if not name:
        raise InputError(f"The {thing} needs a name.")
    if len(name) > limit:
        raise InputError(f"The {thing}'s name has {len(name)} characters, and at most {limit} are allowed.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise InputError(f"The {thing}'s name must be one line of text, with no control characters.")
    return name
