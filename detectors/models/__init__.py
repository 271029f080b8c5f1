from detectors.models.choices import DetectorChoice, TrainedModel
from detectors.models.evaluations import Evaluation, Mistake
from detectors.models.runs import JudgedSession, Run, StoredFinding

__all__ = ["DetectorChoice", "Evaluation", "JudgedSession", "Mistake", "Run", "StoredFinding", "TrainedModel"]
