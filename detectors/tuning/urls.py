from django.urls import path

from detectors.tuning import api as rest
from detectors.tuning import views

pages = [
    path("detectors/tuning/", views.tuning, name="tuning"),
    path("detectors/tuning/new/", views.version_create, name="tuning-create"),
    path("detectors/tuning/disagreements/<int:pk>/", views.remedy, name="tuning-remedy"),
    path("detectors/tuning/<int:pk>/rules/<str:key>/", views.rule, name="tuning-rule"),
    path("detectors/tuning/<int:pk>/rules/<str:key>/draft/", views.wording_create, name="tuning-wording"),
]
api = [
    path("tuning/", rest.Tuning.as_view(), name="tuning"),
    path("tuning/disagreements/<int:pk>/", rest.Remedy.as_view(), name="tuning-remedy"),
    path("tuning/<int:pk>/rules/<str:key>/", rest.TunedRule.as_view(), name="tuning-rule"),
    path("tuning/<int:pk>/rules/<str:key>/draft/", rest.DraftWording.as_view(), name="tuning-wording"),
]
