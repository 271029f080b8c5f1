from django.urls import path

from taxonomy.reconciliation import api as rest
from taxonomy.reconciliation import views

DRAFT = "card-sorts/drafts/<int:pk>/"

pages = [
    path("card-sorts/iterations/<int:pk>/reconcile/", views.draft_start, name="draft-start"),
    path(DRAFT, views.draft_board, name="draft"),
    path(f"{DRAFT}cards/", views.draft_contested, name="draft-contested"),
    path(f"{DRAFT}cards/<int:number>/", views.draft_card, name="draft-card"),
    path(f"{DRAFT}cards/<int:number>/context/", views.draft_card_context, name="draft-card-context"),
    path(f"{DRAFT}comments/", views.draft_comment, name="draft-comment"),
    path(f"{DRAFT}log/", views.draft_log, name="draft-log"),
    path(f"{DRAFT}log.csv", views.draft_log_file, name="draft-log-file"),
    path(f"{DRAFT}publish/", views.draft_publish, name="draft-publish"),
]

api = [
    path("iterations/<int:pk>/drafts/", rest.DraftList.as_view(), name="draft-list"),
    path("drafts/<int:pk>/", rest.DraftBoard.as_view(), name="draft"),
    path("drafts/<int:pk>/log/", rest.DraftLog.as_view(), name="draft-log"),
    path("drafts/<int:pk>/comments/", rest.DraftComments.as_view(), name="draft-comments"),
    path("drafts/<int:pk>/publish/", rest.DraftPublish.as_view(), name="draft-publish"),
]
