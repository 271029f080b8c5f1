"""Revocable tokens for the REST API."""
