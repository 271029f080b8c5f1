"""Waitress stores a request's whole body before Django sees it, so its parser must apply the size limits."""

import copy
import io
from typing import Any

from django.contrib.auth import get_user
from django.contrib.sessions.middleware import SessionMiddleware
from django.core.handlers.wsgi import WSGIRequest
from django.db import Error as AnyDatabaseError
from django.db import connection
from django.http import HttpRequest, HttpResponse
from rest_framework.exceptions import AuthenticationFailed
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import RequestEntityTooLarge

from smellsort_site.body_limits import GB, OUTSIDE_PROJECTS, WITHIN_PROJECTS, route_limit, too_large
from workspace.models import Member
from workspace.tokens.authentication import BearerAuthentication

_MAX_DISCARDED = 1 * GB


class _Refusal(RequestEntityTooLarge):
    def __init__(self, response: HttpResponse) -> None:
        self.response = response

    def to_response(self, ident: str | None = None) -> tuple[str, list[tuple[str, str]], bytes]:
        return f"413 {self.reason}", [("Content-Type", self.response["Content-Type"])], self.response.content


class _Nowhere(io.BytesIO):
    def append(self, data: bytes) -> None:
        pass


class LimitingParser(HTTPRequestParser):
    adj: Any
    error: Any
    _is_discarding = False

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if not self.chunked and self.content_length <= OUTSIDE_PROJECTS:
            return
        self._request = self._without_body()
        self._limit, project = route_limit(self._request.path_info)
        self._advice = ""
        is_large = self.chunked or self.content_length > WITHIN_PROJECTS
        if is_large and self._limit > WITHIN_PROJECTS and not _is_member(self._request, project):
            self._limit, self._advice = WITHIN_PROJECTS, "Members who are signed in may send more."
        if self.content_length > self._limit:
            self.expect_continue = False
            # A browser shows no answer until it has sent everything.
            self._is_discarding = "ORIGIN" in self.headers and self.content_length < _MAX_DISCARDED
        if self._is_discarding:
            self.body_rcv.buf = _Nowhere()
        else:
            self.adj = copy.copy(self.adj)
            self.adj.max_request_body_size = self._limit + 1

    def received(self, data: bytes) -> int:
        consumed: int = super().received(data)
        if isinstance(self.error, RequestEntityTooLarge) or (self._is_discarding and self.completed):
            self.error = _Refusal(too_large(self._request, self._limit, self._advice))
        return consumed

    def _without_body(self) -> HttpRequest:
        headers = {f"HTTP_{name}": value for name, value in self.headers.items()}
        return WSGIRequest({**headers, "REQUEST_METHOD": "POST", "PATH_INFO": self.path, "wsgi.input": io.BytesIO()})


class LimitingChannel(HTTPChannel):
    parser_class = LimitingParser


def _is_member(request: Any, project: str) -> bool:
    try:
        SessionMiddleware(HttpResponse).process_request(request)
        user, _ = BearerAuthentication().authenticate(request) or (get_user(request), None)
        return bool(user.pk) and Member.objects.filter(user=user.pk, project__slug=project, is_active=True).exists()
    except (AuthenticationFailed, AnyDatabaseError, ValueError):
        return False
    finally:
        connection.close()
