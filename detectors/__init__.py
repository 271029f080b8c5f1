"""Detector runs, training, evaluation and prevalence."""
