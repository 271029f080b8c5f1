from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from workspace.tokens.actions import create_token
from workspace.web.access import signed_in_user
from workspace.web.forms import errors_shown_on, posted
from workspace.web.shown_once import show_once


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=100)


@login_required
def token_list(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    form = TokenForm(**posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            _, secret = create_token(user=user, name=form.cleaned_data["name"])
            show_once(request, "Your new token", secret, "Keep it as you would a password.")
            return redirect("token-list")
    context = {"form": form, "tokens": user.api_tokens.order_by("pk")}
    return render(request, "workspace/tokens/list.html", context)


@login_required
@require_POST
def token_revoke(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(signed_in_user(request).api_tokens, pk=pk).delete()
    return redirect("token-list")
