"""How well the raters of one or more rounds agree."""
