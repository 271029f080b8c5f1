"""The `learned` detector: for each code of any taxonomy, the model that does best on held-out conversations."""

from smellsort.detection.learned.detector import LearnedDetector, from_options
from smellsort.detection.learned.features import VERSION
from smellsort.detection.learned.model import Model
from smellsort.detection.learned.training import cross_validate, train

__all__ = ["VERSION", "LearnedDetector", "Model", "cross_validate", "from_options", "train"]
