"""The three ways in which a model is put through a task. Nothing here touches the database."""
