"""InCE as an OpenAI-compatible server, in front of the configured endpoints."""
