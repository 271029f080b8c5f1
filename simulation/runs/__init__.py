"""Runs of a model through a set of tasks, as resumable jobs, and their transcripts."""
