from typing import Any

from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from workspace.models import User
from workspace.people import actions
from workspace.people.forms import ChangePasswordForm, SignInForm
from workspace.web.access import signed_in_user


class SignIn(LoginView):
    template_name = "workspace/people/sign_in.html"
    form_class = SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {"has_accounts": User.objects.exists()}


@login_required
def account(request: HttpRequest) -> HttpResponse:
    form = ChangePasswordForm(signed_in_user(request), request.POST if request.method == "POST" else None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed.")
        return redirect("account")
    return render(request, "workspace/people/account.html", {"form": form})


@login_required
@require_POST
def account_delete(request: HttpRequest) -> HttpResponse:
    actions.delete_account(user=signed_in_user(request))
    logout(request)
    return redirect("sign-in")
