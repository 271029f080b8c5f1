"""A `CallError` costs one item, and the work goes on. An `EndpointError` would hit every item, so the work stops."""

from smellsort.errors import SmellsortError


class CallError(SmellsortError):
    """One call failed."""


class UnusableAnswerError(CallError):
    """The endpoint works, but the model could not or would not answer this."""


class RefusalError(UnusableAnswerError):
    """The model or a content filter declined. Asking again would not help."""


class CutOffError(UnusableAnswerError):
    """A structured answer did not fit the token limit, even after the limit was raised."""


class ContextOverflowError(UnusableAnswerError):
    """The prompt is longer than the model can read. Only the caller knows what can be left out."""


class InvalidAnswerError(UnusableAnswerError):
    """The answer broke its schema or the caller's check on every attempt."""


class EndpointError(SmellsortError):
    """No further call can succeed until someone acts."""


class NoEndpointError(EndpointError):
    pass


class BadKeyError(EndpointError):
    pass


class QuotaError(EndpointError):
    pass


class CapReachedError(EndpointError):
    pass
