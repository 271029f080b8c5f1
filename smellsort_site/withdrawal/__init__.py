"""Withdrawing a source: its text is erased from every app, and its ids and labels stay."""
