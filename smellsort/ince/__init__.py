"""InCE, Invariant-aware Constraint Evolution: keeps a model to what was asked earlier in a coding chat."""

from smellsort.ince.options import Options
from smellsort.ince.pool import Constraint, Pool
from smellsort.ince.review import Problem
from smellsort.ince.wrapper import InCE, Response

__all__ = ["Constraint", "InCE", "Options", "Pool", "Problem", "Response"]
