"""Tasks, the simulated user, tracks, the sandbox and run reports."""
