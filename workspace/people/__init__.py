"""Accounts, signing in, and the one-time links that stand in for mail."""
