from typing import Any

from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser

MAX_DEPTH = 20
MAX_VALUES = 50_000


class BoundedJsonParser(JSONParser):
    """Validating a value costs far more than parsing it, so a body's size alone is no limit."""

    def parse(self, *arguments: Any, **options: Any) -> Any:
        too_deep = ParseError(f"The JSON is nested more than {MAX_DEPTH} levels deep.")
        try:
            body = super().parse(*arguments, **options)
        except RecursionError:
            raise too_deep from None
        level, count = [body], 0
        for _ in range(MAX_DEPTH + 1):
            containers = [each for each in level if isinstance(each, dict | list)]
            if not containers:
                return body
            if (count := count + sum(map(len, containers))) > MAX_VALUES:
                raise ParseError(f"The JSON holds more than {MAX_VALUES:,} values.")
            level = [value for each in containers for value in (each.values() if isinstance(each, dict) else each)]
        raise too_deep
