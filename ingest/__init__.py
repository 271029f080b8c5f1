"""Sources, stored conversations and sessions, search and samples."""
