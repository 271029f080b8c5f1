from django.urls import path

from ingest.samples import api as rest
from ingest.samples import views

pages = [
    path("samples/", views.sample_list, name="sample-list"),
    path("samples/new/", views.sample_create, name="sample-create"),
    path("samples/<int:pk>/", views.sample_detail, name="sample"),
    path("samples/<int:pk>/sessions.csv", views.sample_table, name="sample-table"),
    path("samples/<int:pk>/delete/", views.sample_delete, name="sample-delete"),
]

api = [
    path("samples/", rest.SampleList.as_view(), name="sample-list"),
    path("samples/<int:pk>/", rest.SampleDetail.as_view(), name="sample"),
    path("samples/<int:pk>/sessions/", rest.SampleSessions.as_view(), name="sample-sessions"),
]
