"""Releases: frozen gold corpora, joined from rounds."""
