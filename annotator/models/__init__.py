from annotator.models.notes import TurnNote
from annotator.models.ratings import Assignment, Mark, Rating, Submission
from annotator.models.rounds import Round, RoundRater, RoundSession, Suggestion
from annotator.models.verdicts import TurnComment, Verdict

__all__ = [
    "Assignment",
    "Mark",
    "Rating",
    "Round",
    "RoundRater",
    "RoundSession",
    "Submission",
    "Suggestion",
    "TurnComment",
    "TurnNote",
    "Verdict",
]
