from django.urls import path

from workspace.projects import api as rest
from workspace.projects import views

site_pages = [path("", views.home, name="home")]

pages = [path("settings/", views.project_settings, name="project-settings")]

site_api = [path("projects/", rest.ProjectList.as_view(), name="project-list")]

api = [path("", rest.ProjectDetail.as_view(), name="project")]
