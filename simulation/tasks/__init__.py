"""Tasks: their files and formats, the starter set, and the sets that a project keeps."""
