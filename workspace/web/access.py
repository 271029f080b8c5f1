"""The role check that every project page and route goes through. Missing and forbidden give the same answer."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponseBase, HttpResponseNotAllowed
from django.shortcuts import get_object_or_404

from workspace.models import Member, Role, User

View = Callable[..., HttpResponseBase]


def signed_in_user(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise Http404
    return request.user


def member_or_404(user: User, project_slug: str, role: Role) -> Member:
    members = Member.objects.select_related("project").filter(is_active=True)
    member = get_object_or_404(members, user=user, project__slug=project_slug)
    if not member.has_role(role):
        raise Http404
    return member


def project_page(*, get: Role | None = None, post: Role | None = None) -> Callable[[View], View]:
    """Names the least role for each method, and calls the view with the member in place of the project's slug."""
    roles = {method: role for method, role in (("GET", get), ("HEAD", get), ("POST", post)) if role}

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: HttpRequest, project: str, **kwargs: Any) -> HttpResponseBase:
            role = roles.get(request.method or "")
            member = member_or_404(signed_in_user(request), project, role or next(iter(roles.values())))
            if role is None:
                return HttpResponseNotAllowed(roles)
            request.member = member  # type: ignore[attr-defined]
            return view(request, member, **kwargs)

        return login_required(checked)

    return decorate
