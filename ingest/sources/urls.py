from django.urls import path

from ingest.sources import api as rest
from ingest.sources import views

pages = [
    path("sources/", views.source_list, name="source-list"),
    path("sources/new/", views.source_upload, name="source-upload"),
    path("sources/<int:pk>/", views.source_detail, name="source"),
    path("sources/<int:pk>/preview/", views.source_preview, name="source-preview"),
    path("sources/<int:pk>/skipped.csv", views.source_skips, name="source-skips"),
    path("sources/<int:pk>/delete/", views.source_delete, name="source-delete"),
]

api = [
    path("sources/", rest.SourceList.as_view(), name="source-list"),
    path("sources/<int:pk>/", rest.SourceDetail.as_view(), name="source"),
    path("sources/<int:pk>/preview/", rest.SourcePreview.as_view(), name="source-preview"),
    path("sources/<int:pk>/import/", rest.SourceImport.as_view(), name="source-import"),
    path("sources/<int:pk>/skipped/", rest.SourceSkips.as_view(), name="source-skips"),
]
