"""What the pages and API routes of every app are built from."""
