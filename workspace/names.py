import unicodedata
from typing import Any

from smellsort.errors import InputError, RefusedError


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


def free_name(rows: Any, name: str, thing: str) -> str:
    """A checked name that none of these rows has yet."""
    name = checked_name(name, thing)
    if rows.filter(name=name).exists():
        raise RefusedError(f"The {thing} “{name}” exists already. Choose another name.")
    return name


def named(rows: Any, name: str, thing: str) -> Any:
    """The row that a command or a request names."""
    if row := rows.filter(name=name.strip()).first():
        return row
    names = ", ".join(rows.order_by("name").values_list("name", flat=True))
    hint = f"The {thing}s are: {names}." if names else f"There are no {thing}s yet."
    raise InputError(f"There is no {thing} named “{name}”. {hint}")


def unused_name(rows: Any, name: str) -> str:
    """The name itself or, if one of the rows has it, with the first number that is free."""
    taken = set(rows.values_list("name", flat=True))
    return next(each for each in (name, *(f"{name} {n}" for n in range(2, len(taken) + 2))) if each not in taken)
