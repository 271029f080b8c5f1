"""Words for the failures that are the machine's and not the user's."""

import errno


def describe_outage(error: Exception) -> str:
    cause = str(error).strip().partition("\n")[0]
    if getattr(error, "errno", None) == errno.ENOSPC or "disk is full" in cause or "No space left" in cause:
        return "The disk is full. What was saved before is safe; free some space and try again."
    if isinstance(error, OSError):
        place = f": {error.filename}" if error.filename else ""
        return f"{error.strerror or cause}{place}"
    return f"The database is not available ({cause}). What was saved before is safe; try again."
