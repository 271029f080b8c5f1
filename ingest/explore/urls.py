from django.urls import path

from ingest.explore import api as rest
from ingest.explore import views

pages = [
    path("conversations/", views.conversation_list, name="conversation-list"),
    path("conversations/<int:pk>/", views.conversation_detail, name="conversation"),
]

api = [
    path("conversations/", rest.ConversationList.as_view(), name="conversation-list"),
    path("conversations/<int:pk>/", rest.ConversationDetail.as_view(), name="conversation"),
    path("conversations/<int:pk>/files/", rest.ConversationFiles.as_view(), name="conversation-files"),
    path(
        "conversations/<int:pk>/annotations/", rest.ConversationAnnotations.as_view(), name="conversation-annotations"
    ),
    path("facets/", rest.Facets.as_view(), name="facets"),
    path("funnel/", rest.Funnel.as_view(), name="funnel"),
]
