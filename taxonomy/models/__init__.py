from taxonomy.models.decks import Card, Deck, Iteration
from taxonomy.models.reconciliations import DraftComment, Reconciliation
from taxonomy.models.sorts import Board, Operation, Sort
from taxonomy.models.versions import Code, CodeExample, TaxonomyVersion

__all__ = [
    "Board",
    "Card",
    "Code",
    "CodeExample",
    "Deck",
    "DraftComment",
    "Iteration",
    "Operation",
    "Reconciliation",
    "Sort",
    "TaxonomyVersion",
]
