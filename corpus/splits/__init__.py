"""Train, validation and test sides for conversations."""
