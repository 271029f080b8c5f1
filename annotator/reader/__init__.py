"""The reader: the page on which a rater works through their sessions, and the writes behind it."""
