"""Rounds, marks, agreement and adjudication."""
