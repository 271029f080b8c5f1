from django.urls import path

from detectors.training import api as rest
from detectors.training import views

pages = [
    path("detectors/models/new/", views.model_create, name="trained-model-create"),
    path("detectors/models/<int:pk>/", views.model_detail, name="trained-model"),
    path("detectors/models/<int:pk>/file/", views.model_file, name="trained-model-file"),
    path("detectors/models/<int:pk>/delete/", views.model_delete, name="trained-model-delete"),
]

api = [
    path("trained-models/", rest.ModelList.as_view(), name="trained-model-list"),
    path("trained-models/<int:pk>/", rest.ModelDetail.as_view(), name="trained-model"),
    path("trained-models/<int:pk>/file/", rest.ModelFile.as_view(), name="trained-model-file"),
]
