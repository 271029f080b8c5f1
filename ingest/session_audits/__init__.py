"""People check a random sample of sessions, independently, to measure how often the split is right."""
