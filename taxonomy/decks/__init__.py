"""Decks of cards, and the iterations in which they are sorted."""
