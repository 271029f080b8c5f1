"""Decks, sorts, reconciliation and taxonomy versions."""
