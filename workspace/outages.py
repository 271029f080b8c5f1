"""Words for the failures that are the machine's and not the user's."""

import errno
import logging

logger = logging.getLogger(__name__)


def describe_outage(error: Exception, *, for_operator: bool = False) -> str:
    """The cause names paths and addresses of the server, so for anyone else it goes to the log."""
    cause = str(error).strip().partition("\n")[0]
    if getattr(error, "errno", None) == errno.ENOSPC or "disk is full" in cause or "No space left" in cause:
        return "The disk is full. What was saved before is safe; free some space and try again."
    if not for_operator:
        logger.warning("%s: %s", type(error).__name__, cause)
    if isinstance(error, OSError):
        place = f": {error.filename}" if error.filename and for_operator else ""
        return f"{error.strerror or (cause if for_operator else 'A file could not be used.')}{place}"
    reason = f" ({cause})" if for_operator else ""
    return f"The database is not available{reason}. What was saved before is safe; try again."
