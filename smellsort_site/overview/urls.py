from django.urls import path

from smellsort_site.overview import api as rest
from smellsort_site.overview import views

pages = [
    path("", views.overview, name="overview"),
    path("work/", views.my_work, name="my-work"),
]

api = [
    path("overview/", rest.Overview.as_view(), name="overview"),
    path("work/", rest.MyWork.as_view(), name="my-work"),
]
