from django.urls import path

from workspace.tokens import api as rest
from workspace.tokens import views

site_pages = [
    path("account/tokens/", views.token_list, name="token-list"),
    path("account/tokens/<int:pk>/revoke/", views.token_revoke, name="token-revoke"),
]

site_api = [
    path("tokens/", rest.TokenList.as_view(), name="token-list"),
    path("tokens/<int:pk>/", rest.TokenDetail.as_view(), name="token"),
]
