from annotator.models.ratings import Assignment, Mark, Rating
from annotator.models.rounds import Round, RoundRater, RoundSession
from annotator.models.verdicts import TurnComment, Verdict

__all__ = ["Assignment", "Mark", "Rating", "Round", "RoundRater", "RoundSession", "TurnComment", "Verdict"]
