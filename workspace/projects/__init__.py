"""Projects, and the actions on their members."""
