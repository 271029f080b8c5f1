"""How large a request to each route may be. The server applies this before it stores a body."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, resolve

from workspace.web.failures import bare_failure

KB, MB, GB = 1 << 10, 1 << 20, 1 << 30
OUTSIDE_PROJECTS = 64 * KB
WITHIN_PROJECTS = 1 * MB
# By a route's name, which a page and its API route share.
_LARGER = {
    4 * MB: "assignment-draft assignment-submit sort sort-submit draft",
    21 * MB: "taxonomy-list version-import card-add card-list card-preview sort-import sort-preview",
    20 * MB: "sample-create sample-list",
    200 * MB: "agreement-tables label-import label-preview evaluation-create-file evaluation-predictions",
    512 * MB: "task-file-list",
    32 * GB: "source-upload source-list",
}
_LIMITS = {name: limit for limit, names in _LARGER.items() for name in names.split()}
LARGEST = max(_LARGER)


def route_limit(path: str) -> tuple[int, str]:
    """The limit, and the slug of the route's project if it has one."""
    try:
        route = resolve(path)
    except Resolver404:
        return OUTSIDE_PROJECTS, ""
    project = route.kwargs.get("project", "")
    return _LIMITS.get(route.url_name or "", WITHIN_PROJECTS if project else OUTSIDE_PROJECTS), project


def too_large(request: HttpRequest, limit: int, advice: str = "") -> HttpResponse:
    unit, name = next((unit, name) for unit, name in ((GB, "GB"), (MB, "MB"), (KB, "KB")) if limit >= unit)
    detail = f"A request to this address may hold at most {limit // unit} {name}. Nothing was saved. {advice}"
    return bare_failure(request, 413, "That is too large", detail.strip(), code="too_large")


def limit_bodies(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """The same limits under any other web server."""

    def respond(request: HttpRequest) -> HttpResponse:
        declared = request.META.get("CONTENT_LENGTH", "")
        if str(declared).isdecimal() and int(declared) > OUTSIDE_PROJECTS:
            limit, _ = route_limit(request.path_info)
            if int(declared) > limit:
                return too_large(request, limit)
        return get_response(request)

    return respond
