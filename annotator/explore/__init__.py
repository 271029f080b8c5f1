"""Labels where people read: on a conversation, under a code, and in a notebook."""
