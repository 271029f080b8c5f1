from django.conf import settings
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from workspace.models import AccessLink, User
from workspace.people import actions
from workspace.people.forms import NewAccountForm, NewPasswordForm
from workspace.people.links import Purpose, link_for
from workspace.web.failures import failure_page
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url


def open_link(request: HttpRequest, secret: str) -> HttpResponse:
    link = link_for(secret)
    if link is None:
        detail = "It has been used, was revoked or has expired. Sign in if you have an account, or ask for a new link."
        return failure_page(request, 410, "This link no longer works", detail)
    if link.purpose == Purpose.INVITATION and isinstance(request.user, User):
        return _join(request, link, request.user)
    form = (NewPasswordForm if link.purpose == Purpose.RESET else NewAccountForm)(**posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            login(request, _account_from(link, form.cleaned_data), settings.SIGN_IN_BACKEND)
            return redirect(project_url("overview", link.project) if link.project else "home")
    return render(request, "workspace/people/link.html", {"link": link, "form": form})


def _account_from(link: AccessLink, typed: dict[str, str]) -> User:
    if link.purpose == Purpose.RESET:
        return actions.reset_password(link=link, password=typed["password"])
    create = actions.create_first_owner if link.purpose == Purpose.FIRST_OWNER else actions.sign_up
    return create(link=link, username=typed["username"], password=typed["password"])


def _join(request: HttpRequest, link: AccessLink, user: User) -> HttpResponse:
    if request.method == "POST":
        return redirect(project_url("overview", actions.accept_invitation(link=link, user=user).project))
    is_member = user.memberships.filter(project=link.project, is_active=True).exists()
    return render(request, "workspace/people/join.html", {"link": link, "is_member": is_member})
