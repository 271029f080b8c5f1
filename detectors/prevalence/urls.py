from django.urls import path

from detectors.prevalence import views
from detectors.prevalence.api import PrevalenceApi

pages = [path("prevalence/", views.prevalence, name="prevalence")]
api = [path("prevalence/", PrevalenceApi.as_view(), name="prevalence")]
