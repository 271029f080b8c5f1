"""Agreement between raters: kappa, alpha and their kin, with intervals."""

from smellsort.agreement.api import agreement
from smellsort.agreement.confusion import Confusion
from smellsort.agreement.measure import measure, measure_label
from smellsort.agreement.plots import forest_plot, trend_plot
from smellsort.agreement.questions import QuestionAgreement, measure_question
from smellsort.agreement.ratings import Rating, Ratings
from smellsort.agreement.report import Agreement, LabelAgreement, Overall, Pair
from smellsort.agreement.sheets import NO_LABEL

__all__ = [
    "NO_LABEL",
    "Agreement",
    "Confusion",
    "LabelAgreement",
    "Overall",
    "Pair",
    "QuestionAgreement",
    "Rating",
    "Ratings",
    "agreement",
    "forest_plot",
    "measure",
    "measure_label",
    "measure_question",
    "trend_plot",
]
