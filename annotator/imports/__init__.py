"""Labels from a table, stored as a submitted round."""
