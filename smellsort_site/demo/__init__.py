"""A small finished study. Its chats, notes, sorts, labels and simulated runs are all model-written."""

DESCRIPTION = (
    "A small example study. Its chats, notes, sorts, labels and scripted runs are model-written, its raters, teams and "
    "models are made up, and its figures mean nothing. “My work” has something to label and to sort."
)
