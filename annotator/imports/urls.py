from django.urls import path

from annotator.imports import views
from annotator.imports.api import LabelImportApi

pages = [
    path("rounds/import/", views.label_import, name="label-import"),
    path("rounds/import/preview/", views.label_preview, name="label-preview"),
]

api = [path("rounds/import/", LabelImportApi.as_view(), name="label-import")]
