"""The `llm` detector: a model judges the turns by the rules of a taxonomy version."""

from smellsort.detection.llm.judge import LlmDetector, from_options

__all__ = ["LlmDetector", "from_options"]
