from annotator.models.ratings import Assignment, Mark, Rating
from annotator.models.rounds import Round, RoundRater, RoundSession

__all__ = ["Assignment", "Mark", "Rating", "Round", "RoundRater", "RoundSession"]
