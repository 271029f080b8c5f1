"""Deleting a whole project."""
