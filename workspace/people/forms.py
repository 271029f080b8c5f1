from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest

from workspace.models import User

_PASSWORD_RULES = "At least 8 characters, and not a common one."


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That name and password do not match. An owner of your project can give you a reset link.",
    }


class NewPasswordForm(forms.Form):
    password = forms.CharField(
        strip=False,
        validators=[validate_password],
        help_text=_PASSWORD_RULES,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    password_again = forms.CharField(strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"}))

    def clean_password_again(self) -> str:
        again = self.cleaned_data["password_again"]
        if again != self.cleaned_data.get("password", again):
            raise forms.ValidationError("The two passwords differ.")
        return again


class NewAccountForm(NewPasswordForm):
    username = forms.CharField(
        label="Name",
        max_length=100,
        help_text="You sign in with it, and your team sees it.",
        widget=forms.TextInput({"autocomplete": "username", "autofocus": True}),
    )

    field_order = ["username"]


class ChangePasswordForm(PasswordChangeForm):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.fields["new_password1"].help_text = _PASSWORD_RULES
        self.fields["new_password2"].label, self.fields["new_password2"].help_text = "New password again", ""


def throttled_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Every spelling that signs in to one account shares that account's count of failures."""
    typed = (credentials or request.POST).get("username") or ""
    return User.normalize_username(typed.strip()).casefold()[:150]
