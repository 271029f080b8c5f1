"""The base of the REST API's views, and the shape of its errors."""

from typing import Any

from django.db import OperationalError
from django.http import QueryDict
from rest_framework import exceptions, status
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import exception_handler

from smellsort.errors import InputError, RefusedError, SmellsortError, StaleError
from workspace.models import Member, Project, Role
from workspace.outages import describe_outage
from workspace.web.access import member_or_404

_FAULTS_SHOWN = 30


def parsed(serializer: type[Serializer], data: QueryDict) -> dict[str, Any]:
    """For a page that takes the same fields as its route."""
    given = serializer(data=data)
    if not given.is_valid():
        raise InputError(f"The request has a value that cannot be used. {_sentences(given.errors)[0][:500]}")
    return dict(given.validated_data)


class Api(GenericAPIView):
    def parse(self, serializer: type[Serializer], *, partial: bool = False) -> dict[str, Any]:
        """The validated query string of a read or a deletion, or the body of any other write."""
        data = self.request.query_params if self.request.method in (*SAFE_METHODS, "DELETE") else self.request.data
        parsed = serializer(data=data, partial=partial, context=self.get_serializer_context())
        parsed.is_valid(raise_exception=True)
        return dict(parsed.validated_data)

    def show(self, instance: object, status: int = status.HTTP_200_OK) -> Response:
        return Response(self.get_serializer(instance).data, status=status)


class ProjectApi(Api):
    """A route within a project. It is for owners until it names a lesser role."""

    read_role = Role.OWNER
    write_role = Role.OWNER
    member: Member
    project: Project

    def dispatch(self, request: Request, project: str, **kwargs: Any) -> Response:
        self._project_slug = project
        return super().dispatch(request, **kwargs)

    def initial(self, request: Request, **kwargs: Any) -> None:
        super().initial(request, **kwargs)
        # A write that waited in a browser must not be taken for that of whoever has signed in there since.
        if request.headers.get("X-Author", "") not in ("", str(request.user.pk)):
            raise exceptions.PermissionDenied("This work is someone else's. It is kept until they sign in again.")
        role = self.read_role if request.method in SAFE_METHODS else self.write_role
        self.member = member_or_404(request.user, self._project_slug, role)
        self.project = self.member.project


def explain_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every error has a `detail` for people and a `code` for programs."""
    if isinstance(error, RefusedError):
        code = "stale" if isinstance(error, StaleError) else "refused"
        return _failure(status.HTTP_409_CONFLICT, code, str(error))
    if isinstance(error, SmellsortError):
        return _failure(status.HTTP_400_BAD_REQUEST, "invalid", str(error))
    if isinstance(error, OperationalError | OSError):
        return _failure(status.HTTP_503_SERVICE_UNAVAILABLE, "unavailable", describe_outage(error))
    response = exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, exceptions.ValidationError):
        faults = _sentences(error.detail)
        more = [f"And {len(faults) - _FAULTS_SHOWN:,} more."] if len(faults) > _FAULTS_SHOWN else []
        detail = " ".join([*(fault[:500] for fault in faults[:_FAULTS_SHOWN]), *more])
        response.data = {"detail": detail, "code": "invalid", "fields": {} if more else response.data}
    elif response.status_code == status.HTTP_404_NOT_FOUND:
        response.data = {"detail": "There is nothing here, or it is not open to you.", "code": "not_found"}
    else:
        response.data["code"] = response.data["detail"].code
    return response


def _failure(status: int, code: str, detail: str) -> Response:
    return Response({"detail": detail, "code": code}, status=status)


def _sentences(detail: object, field: str = "") -> list[str]:
    if isinstance(detail, dict):
        return [line for name, inner in detail.items() for line in _sentences(inner, f"{field}.{name}".lstrip("."))]
    if isinstance(detail, list):
        return [line for inner in detail for line in _sentences(inner, field)]
    return [str(detail) if field in ("", "non_field_errors") else f"{field}: {detail}"]
