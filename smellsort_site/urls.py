"""Mounts each feature's routes."""

from django.urls import URLResolver, include, path
from django.utils.module_loading import import_string
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from workspace.web.health import healthz

# Their `urls` modules list `site_pages` and `site_api`.
SITE_FEATURES = {"workspace": ["people", "projects", "tokens"]}
# Their `urls` modules list `pages` and `api`, which lie within a project.
PROJECT_FEATURES = {
    # Routes are tried in turn, and the reader's are asked for most.
    "annotator": ["reader", "adjudication", "agreement", "explore", "imports", "lineage", "rounds"],
    "workspace": ["audit", "endpoints", "jobs", "members", "projects"],
    "ingest": ["explore", "samples", "session_audits", "sessions", "sources"],
    "taxonomy": ["analysis", "board", "decks", "reconciliation", "versions"],
    "corpus": ["releases"],
    "detectors": ["crosstab", "evaluations", "looks", "prevalence", "runs", "training", "tuning"],
    "simulation": ["audits", "comparison", "runs", "tasks"],
    "smellsort_site": ["deletion", "overview", "withdrawal"],
}


def _mounted(prefix: str, features: dict[str, list[str]], list_name: str) -> URLResolver:
    lists = (import_string(f"{app}.{name}.urls.{list_name}") for app, names in features.items() for name in names)
    return path(prefix, include([route for routes in lists for route in routes]))


api = [_mounted("", SITE_FEATURES, "site_api"), _mounted("projects/<str:project>/", PROJECT_FEATURES, "api")]
api_browser = SpectacularSwaggerSplitView.as_view(url_name="api-schema", template_name="api_browser.html")

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    _mounted("", SITE_FEATURES, "site_pages"),
    _mounted("projects/<str:project>/", PROJECT_FEATURES, "pages"),
    path("api/v1/", include((api, "api"))),
    path("api/v1/schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("api/v1/docs/", api_browser, name="api-docs"),
]

handler400 = "workspace.web.failures.bad_request"
handler404 = "workspace.web.failures.not_found"
handler500 = "workspace.web.failures.server_error"
