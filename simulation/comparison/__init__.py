"""Models against each other, and baseline against InCE, on the same tasks."""
