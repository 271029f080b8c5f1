"""The nine interaction smells. The names are from arXiv 2603.09701; the rules and examples are model-written."""

import tomllib
from functools import cache
from importlib.resources import files

from smellsort.codebook.tree import Code, Codebook, Example


@cache
def builtin_codebook() -> Codebook:
    document = tomllib.loads(files(__package__).joinpath("builtin.toml").read_text(encoding="utf-8"))
    codes = []
    for fields in document["codes"]:
        examples = tuple(Example(**example, model_written=True) for example in fields.pop("examples", ()))
        codes.append(Code(**fields, examples=examples))
    return Codebook(document["name"], tuple(codes), document["guidance"])
