"""The pages for requests that fail."""

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string


def failure_page(request: HttpRequest, status: int, title: str, detail: str) -> HttpResponse:
    if _wants_json(request):
        return bare_failure(request, status, title, detail)
    return render(request, "failure.html", {"title": title, "detail": detail}, status=status)


def bare_failure(request: HttpRequest, status: int, title: str, detail: str, code: str = "failed") -> HttpResponse:
    """A failure page that reads nothing from the database."""
    if _wants_json(request):
        return JsonResponse({"detail": detail, "code": code}, status=status)
    return HttpResponse(render_to_string("failure.html", {"title": title, "detail": detail}), status=status)


def _wants_json(request: HttpRequest) -> bool:
    return request.path.startswith("/api/") or "HX-Request" in request.headers


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    causes: dict[type[Exception], str] = {
        DisallowedHost: "If the server has a name of its own, its operator must set SMELLSORT_URL to it.",
        TooManyFilesSent: f"An upload may hold at most {settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files. Zip them.",
        TooManyFieldsSent: f"A form may hold at most {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields.",
        RequestDataTooBig: f"Apart from files, a form may hold {settings.DATA_UPLOAD_MAX_MEMORY_SIZE >> 20} MB.",
    }
    detail = causes.get(type(exception), "It is malformed, or was cut off on its way.")
    return bare_failure(request, 400, "That request cannot be read", detail)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = "There is nothing at this address, or it is not open to your role. An owner of the project can tell you."
    return failure_page(request, 404, "Nothing here", detail)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    detail = "It was opened before your last sign-in, or cookies are blocked. Go back, reload it and send it again."
    return failure_page(request, 403, "That form has expired", detail)


def server_error(request: HttpRequest) -> HttpResponse:
    detail = "What you saw saved is safe. The server's log has the details for its operator."
    return bare_failure(request, 500, "Something went wrong", detail)
