from django.urls import path

from taxonomy.analysis import api as rest
from taxonomy.analysis import views

RESULTS = "card-sorts/iterations/<int:pk>/"

pages = [
    path(RESULTS, views.agreement, name="sort-agreement"),
    path(f"{RESULTS}clusters/", views.clusters, name="sort-clusters"),
    path(f"{RESULTS}contested/", views.contested, name="sort-contested"),
    path(f"{RESULTS}saturation/", views.saturation, name="sort-saturation"),
    path(f"{RESULTS}sorts/", views.sorts, name="sort-submitted"),
    path(f"{RESULTS}<slug:name>.<slug:file_format>", views.results_file, name="sort-file"),
]

api = [
    path("iterations/<int:pk>/results/", rest.SortResults.as_view(), name="sort-results"),
    path(
        "iterations/<int:pk>/results/<slug:name>.<slug:file_format>", rest.SortResultsFile.as_view(), name="sort-file"
    ),
]
