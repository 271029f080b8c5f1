from django.contrib import messages
from django.http import HttpRequest
from django.template.loader import render_to_string


def show_once(request: HttpRequest, label: str, secret: str, note: str) -> None:
    """Shows a secret on the page that follows a redirect, so that reloading that page makes no second one."""
    notice = render_to_string("components/copy_once.html", {"label": label, "value": secret, "note": note})
    messages.success(request, notice, extra_tags="whole")
