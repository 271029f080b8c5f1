"""Detectors by name: the built-in ones, and those that other packages add through an entry point."""

from importlib.metadata import EntryPoint, entry_points

from smellsort.detection.protocol import Detector, DetectorOptions
from smellsort.errors import InputError, SmellsortError

GROUP = "smellsort.detectors"
# Listed here and not in the package's metadata, so that a checkout that is not installed has them too.
BUILT_IN = {
    "rules": "smellsort.detection.rules:from_options",
    "learned": "smellsort.detection.learned:from_options",
    "llm": "smellsort.detection.llm:from_options",
}


def detector_names() -> list[str]:
    return list(_entry_points())


def load_detector(name: str = "rules", options: DetectorOptions | None = None) -> Detector:
    known = _entry_points()
    if name not in known:
        raise InputError(f"There is no detector named {name!r}. The detectors are: {', '.join(known)}.")
    try:
        factory = known[name].load()
    except (ImportError, AttributeError) as error:
        raise SmellsortError(f"The detector {name!r} ({known[name].value}) could not be loaded: {error}") from error
    return factory(options or DetectorOptions())


def _entry_points() -> dict[str, EntryPoint]:
    known = {name: EntryPoint(name, value, GROUP) for name, value in BUILT_IN.items()}
    for entry in entry_points(group=GROUP):
        known.setdefault(entry.name, entry)
    return known
