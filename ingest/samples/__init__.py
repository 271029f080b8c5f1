"""Seeded samples of coding sessions."""
