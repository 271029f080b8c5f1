"""A round's settled turns, counted by two things at once."""
