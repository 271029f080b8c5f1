"""The role check that every project page and route goes through. Missing and forbidden give the same answer."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase, HttpResponseNotAllowed

from workspace.models import Member, Role, User
from workspace.prepared import prepared

View = Callable[..., HttpResponseBase]


def signed_in_user(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise Http404
    return request.user


@prepared
def _members(user_id: int, project_slug: str) -> QuerySet[Member]:
    return Member.objects.select_related("project").filter(is_active=True, user=user_id, project__slug=project_slug)


def member_or_404(user: User, project_slug: str, role: Role) -> Member:
    members = _members(user.pk, project_slug)
    if not members or not members[0].has_role(role):
        raise Http404
    return members[0]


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
