"""Structured answers: the schema that is sent, and the reading of what comes back."""

import json
import re
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from pydantic import BaseModel

Answer = TypeVar("Answer", bound="BaseModel")

_OBJECT_START = re.compile(r'\{\s*["}]')
_MOST_STARTS = 20


def strict_schema(shape: type["BaseModel"]) -> dict[str, Any]:
    import openai

    return dict(openai.pydantic_function_tool(shape)["function"]["parameters"])


def read_answer(text: str, shape: type[Answer]) -> Answer:
    """The first JSON object in a reply, which may be fenced or follow the model's reasoning. Raises `ValueError`."""
    from pydantic import ValidationError

    try:
        return shape.model_validate(_first_object(text))
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5])
        raise ValueError("; ".join(faults)) from None


def _first_object(text: str) -> object:
    if not text.lstrip().startswith("{"):
        text = text.split("</think>", 1)[-1]
    for start in islice(_OBJECT_START.finditer(text), _MOST_STARTS):
        try:
            return json.JSONDecoder(strict=False).raw_decode(text, start.start())[0]
        except (ValueError, RecursionError):
            continue
    raise ValueError("it holds no JSON object")
