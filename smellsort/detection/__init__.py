"""Detectors of interaction smells, and the statistics that judge them."""

from smellsort.detection.protocol import Detection, Detector, DetectorOptions, DetectorProfile, Finding
from smellsort.detection.registry import detector_names, load_detector

__all__ = ["Detection", "Detector", "DetectorOptions", "DetectorProfile", "Finding", "detector_names", "load_detector"]
