"""Splitting conversations into coding sessions, and reviewing the result."""
