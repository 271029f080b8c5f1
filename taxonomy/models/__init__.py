from taxonomy.models.decks import Card, Deck
from taxonomy.models.versions import Code, TaxonomyVersion

__all__ = ["Card", "Code", "Deck", "TaxonomyVersion"]
