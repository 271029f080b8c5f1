from django.urls import path

from detectors.prevalence import views
from detectors.prevalence.api import PrevalenceApi, PrevalenceCell

pages = [
    path("prevalence/", views.prevalence, name="prevalence"),
    path("prevalence/turns/", views.prevalence_cell, name="prevalence-cell"),
]
api = [
    path("prevalence/", PrevalenceApi.as_view(), name="prevalence"),
    path("prevalence/turns/", PrevalenceCell.as_view(), name="prevalence-cell"),
]
