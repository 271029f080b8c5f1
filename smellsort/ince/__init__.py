"""InCE, Invariant-aware Constraint Evolution: keeps a model to what was asked earlier in a coding chat."""

from typing import TYPE_CHECKING, Any

from smellsort.ince.options import Options
from smellsort.ince.pool import Constraint, Pool

if TYPE_CHECKING:
    from smellsort.ince.wrapper import InCE, Response

__all__ = ["Constraint", "InCE", "Options", "Pool", "Response"]


def __getattr__(name: str) -> Any:
    """The wrapper loads pydantic, which a page that only lists the options can do without."""
    if name not in __all__:
        raise AttributeError(name)
    from smellsort.ince import wrapper

    return getattr(wrapper, name)
