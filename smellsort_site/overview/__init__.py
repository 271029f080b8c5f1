"""The project's front page: the chain, its counts and the next thing to do."""
