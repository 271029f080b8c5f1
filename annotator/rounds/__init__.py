"""Rounds: their sessions and raters, who is given what, and who may see whose labels."""
