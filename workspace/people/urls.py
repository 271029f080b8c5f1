from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

site_pages = [
    path("sign-in/", LoginView.as_view(template_name="workspace/people/sign_in.html"), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
]
