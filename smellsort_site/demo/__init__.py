"""A small finished study. Its chats, notes, sorts and labels are all model-written."""
