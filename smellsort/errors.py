"""Errors whose message is written for the user. Commands, pages and the API show it as it is."""


class SmellsortError(Exception):
    """A failure that names its cause and, where there is one, the way out."""


class InputError(SmellsortError, ValueError):
    """A file or a value that cannot be used."""


class RefusedError(SmellsortError):
    """A well-formed request that the state of the project does not allow."""


class StaleError(RefusedError):
    """A write that was based on something which has changed since."""
