"""How well and how fast the local method finds coding sessions, beside simple baselines."""
