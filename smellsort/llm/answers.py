"""Structured answers: the schema that is sent, and the reading of what comes back."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from smellsort.encoding import storable
from smellsort.masking import mask

if TYPE_CHECKING:
    from pydantic import BaseModel

Answer = TypeVar("Answer", bound="BaseModel")

_OBJECT_START = re.compile(r'\{\s*["}]')
_MOST_STARTS = 20
_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019“”", "''\"\"")


@dataclass(frozen=True, slots=True)
class Bounds:
    """The most items in each named list of an answer, and the most characters in any text of it.

    A small model repeats itself until it is cut off, unless its server holds it to a schema that ends. An answer from
    a server that does not is taken even if it is longer.
    """

    items: Mapping[str, int] = field(default_factory=dict)
    characters: int = 240

    def apply(self, schema: dict[str, Any]) -> None:
        for shape in (schema, *schema.get("$defs", {}).values()):
            for name, value in shape.get("properties", {}).items():
                if name in self.items:
                    value["maxItems"] = self.items[name]
                if (inner := value.get("items", value)).get("type") == "string" and "enum" not in inner:
                    inner["maxLength"] = self.characters


def strict_schema(shape: type["BaseModel"], bounds: Bounds | None = None) -> dict[str, Any]:
    import openai

    schema: dict[str, Any] = dict(openai.pydantic_function_tool(shape)["function"]["parameters"])
    if bounds:
        bounds.apply(schema)
    return schema


def read_answer(text: str, shape: type[Answer]) -> Answer:
    """The first JSON object in a reply, which may be fenced or follow the model's reasoning. Raises `ValueError`."""
    from pydantic import ValidationError

    try:
        return shape.model_validate(_first_object(text))
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5])
        raise ValueError("; ".join(faults)) from None


def is_quoted_from(quote: str, text: str) -> bool:
    """Whether a model's quote stands in the text, whatever its letter case, spacing, quotation marks and Markdown."""
    words = _plain(quote).strip(".…\"'“” ")
    return bool(words) and any(words in _plain(version) for version in (text, mask(text)))


def _plain(text: str) -> str:
    return " ".join(re.sub(r"[`*\\]", "", text).translate(_STRAIGHT_QUOTES).casefold().split())


def _first_object(text: str) -> object:
    if not text.lstrip().startswith("{"):
        text = text.split("</think>", 1)[-1]
    for start in islice(_OBJECT_START.finditer(text), _MOST_STARTS):
        try:
            found = json.JSONDecoder(strict=False).raw_decode(text, start.start())[0]
            return _storable_value(found)
        except (ValueError, RecursionError):
            continue
    raise ValueError("it holds no JSON object")


def _storable_value(value: object) -> object:
    """JSON escapes can spell a NUL that the reply's text did not hold."""
    if isinstance(value, dict):
        return {key: _storable_value(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_storable_value(item) for item in value]
    return storable(value) if isinstance(value, str) else value
