from django.urls import path

from ingest.sessions import api as rest
from ingest.sessions import views

pages = [
    path("sessions/", views.session_list, name="session-list"),
    path("sessions/split/", views.split_start, name="split-start"),
    path("sessions/split/model/", views.split_with_model, name="split-with-model"),
    path("sessions/review/", views.split_queue, name="split-queue"),
    path("sessions/review/<int:pk>/", views.split_review, name="split-review"),
]

api = [
    path("sessions/", rest.SessionList.as_view(), name="session-list"),
    path("split/", rest.ProjectSplit.as_view(), name="split"),
    path("split/model/", rest.ModelSplit.as_view(), name="split-with-model"),
    path("split/queue/", rest.SplitQueue.as_view(), name="split-queue"),
    path("conversations/<int:pk>/split/", rest.ConversationSplit.as_view(), name="conversation-split"),
]
