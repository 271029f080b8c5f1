"""Settings, URLs, the command's entry point, and what spans the apps."""
