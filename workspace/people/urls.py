from django.contrib.auth.views import LogoutView
from django.urls import path

from workspace.people import api as rest
from workspace.people import link_views, views

site_pages = [
    path("sign-in/", views.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("link/<slug:secret>/", link_views.open_link, name="link"),
    path("account/", views.account, name="account"),
    path("account/delete/", views.account_delete, name="account-delete"),
]

site_api = [path("account/", rest.Account.as_view(), name="account")]
