"""What labels of earlier rounds mean under a newer taxonomy version."""
