"""Everything in one zip file, which opens on either database and in every later version."""
