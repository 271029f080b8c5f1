from django.urls import path

from smellsort_site.deletion import api as rest
from smellsort_site.deletion import views

pages = [path("delete/", views.project_delete, name="project-delete")]

api = [path("deletion/", rest.ProjectDeletion.as_view(), name="project-delete")]
