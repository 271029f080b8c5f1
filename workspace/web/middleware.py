from collections.abc import Callable
from urllib.parse import unquote

from django.contrib import messages
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from smellsort.errors import RefusedError, SmellsortError
from workspace.outages import describe_outage
from workspace.web.failures import bare_failure, failure_page

Handler = Callable[[HttpRequest], HttpResponse]

PAGE_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)


def protective_headers(get_response: Handler) -> Handler:
    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", PAGE_POLICY)
        # A shared computer must not show the last person's work from its cache.
        response.headers.setdefault("Cache-Control", "private, no-store")
        return response

    return respond


def refuse_nul(get_response: Handler) -> Handler:
    """PostgreSQL cannot compare text that holds NUL."""

    def respond(request: HttpRequest) -> HttpResponse:
        if "\0" in unquote(request.get_full_path()):
            return bare_failure(request, 400, "That address cannot be read", "It holds a NUL character.")
        return get_response(request)

    return respond


class ExplainFailures(MiddlewareMixin):
    """Shows the message of an error that a page's view let through."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OperationalError | OSError):
            return bare_failure(request, 503, "That could not be done just now", describe_outage(error))
        if not isinstance(error, SmellsortError):
            return None
        origin = request.headers.get("Referer", "")
        is_button = request.method == "POST" and "HX-Request" not in request.headers
        if is_button and url_has_allowed_host_and_scheme(origin, {request.get_host()}):
            messages.error(request, str(error))
            return redirect(origin)
        return failure_page(request, 409 if isinstance(error, RefusedError) else 400, "That cannot be done", str(error))
