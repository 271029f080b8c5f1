from django.urls import path

from workspace.projects import views

site_pages = [path("", views.home, name="home")]
