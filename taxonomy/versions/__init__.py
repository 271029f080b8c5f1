"""Taxonomy versions: drafts, publishing, comparison and exchange."""
