from django.urls import path

from detectors.prevalence import views
from detectors.prevalence.api import PrevalenceApi
from workspace.models import Role
from workspace.web.navigation import NavItem, Section

nav = [NavItem(Section.MODELS, 20, "Prevalence", "prevalence", Role.EXPERT)]
pages = [path("prevalence/", views.prevalence, name="prevalence")]
api = [path("prevalence/", PrevalenceApi.as_view(), name="prevalence")]
