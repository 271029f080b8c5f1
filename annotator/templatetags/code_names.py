from collections.abc import Iterable, Mapping

from django import template

register = template.Library()


@register.filter
def named(keys: str | Iterable[str], names: Mapping[str, str]) -> str:
    """The names of one code or several. A key that has no name stands for itself."""
    return ", ".join(sorted(names.get(key, key) for key in ([keys] if isinstance(keys, str) else keys)))
