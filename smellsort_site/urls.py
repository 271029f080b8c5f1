"""Mounts the routes that each feature's `urls` module lists."""

from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from workspace.features import declared
from workspace.web.health import healthz

api = [
    *declared("urls", "site_api"),
    path("projects/<str:project>/", include(declared("urls", "api"))),
]

api_browser = SpectacularSwaggerSplitView.as_view(url_name="api-schema", template_name="api_browser.html")

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    *declared("urls", "site_pages"),
    path("projects/<str:project>/", include(declared("urls", "pages"))),
    path("api/v1/", include((api, "api"))),
    path("api/v1/schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("api/v1/docs/", api_browser, name="api-docs"),
]

handler400 = "workspace.web.failures.bad_request"
handler404 = "workspace.web.failures.not_found"
handler500 = "workspace.web.failures.server_error"
