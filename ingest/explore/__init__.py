"""Finding conversations: search, filters, the funnel and dumps."""
