"""Settling the turns on which raters differ."""
