"""Tries every route, with every method, as each role, as an outsider and signed out."""

import re
from functools import cache
from importlib import import_module

import pytest
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.urls import URLResolver, get_resolver, resolve, reverse
from drf_spectacular.generators import SchemaGenerator
from rest_framework.test import APIClient

from tests.bodies import BODIES, Id, fields_holding, filled
from tests.needs import ROOT
from tests.routes import ANNOTATOR, ANYONE, EXPERT, OWNER, SIGNED_IN
from tests.team import client_for, make_team

TABLES = sorted(".".join(path.relative_to(ROOT).with_suffix("").parts) for path in ROOT.glob("tests/*/routes_*.py"))
RANKS = [ANYONE, SIGNED_IN, ANNOTATOR, EXPERT, OWNER]
METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]


def site_routes(patterns=None, namespace="", prefix=""):
    """Each route's name, with its whole pattern."""
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        pattern = prefix + str(entry.pattern)
        if isinstance(entry, URLResolver):
            yield from site_routes(entry.url_patterns, f"{entry.namespace}:" if entry.namespace else namespace, pattern)
        else:
            yield f"{namespace}{entry.name}", pattern


@cache
def route_patterns():
    return dict(site_routes())


def url_of(route, project):
    in_project = "<str:project>" in route_patterns()[route.name]
    return reverse(route.name, args=[project.slug, *route.args] if in_project else route.args)


def body_of(route, method):
    is_api_write = route.name.startswith("api:") and method in ("POST", "PUT", "PATCH")
    return BODIES.get(route.name.removeprefix("api:")) if is_api_write else None


def attempt(client, method, url, body=None):
    """The response, with whatever the request wrote undone."""
    cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in client.cookies.items())
    with transaction.atomic():
        encoding = "multipart" if fields_holding(UploadedFile, body or {}) else "json"
        send = getattr(APIClient(), method.lower())
        response = send(url, body, format=encoding, HTTP_COOKIE=cookies)
        transaction.set_rollback(True)
    return response


def is_turned_away(response):
    return response.status_code in (401, 403, 404) or response.get("Location", "").startswith("/sign-in/?next=")


def faults(route, project, rank, member, client):
    for method in METHODS:
        least = route.methods.get(method)
        if least is None and (rank != OWNER or not {*route.methods.values()} - {ANYONE, SIGNED_IN}):
            continue
        body = body_of(route, method)
        response = attempt(client, method, url_of(route, project), body and filled(body, project))
        if least is None:
            is_right = response.status_code in (404, 405)
        elif RANKS.index(rank) >= RANKS.index(least) and route.only in (None, member):
            refusals = (405,) if body is None else (400, 405)
            is_right = not is_turned_away(response) and response.status_code not in (*refusals, *range(500, 600))
        else:
            is_right = is_turned_away(response)
        if not is_right:
            answer = f"{response.status_code} {getattr(response, 'data', '')!s:.200}"
            yield f"{method} {route.name} as {member or 'nobody'}: {answer}, table says {least}"


@pytest.mark.parametrize("table", TABLES)
def test_each_route_admits_exactly_its_roles(team, table, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://model.invalid/v1")  # No job runs, so nothing is sent.
    routes = import_module(table).routes(team)
    visitors = [
        (ANYONE, None),
        (SIGNED_IN, team.outsider),
        (ANNOTATOR, team.annotator),
        (ANNOTATOR, team.second_annotator),
        (EXPERT, team.expert),
        (OWNER, team.owner),
    ]
    found = []
    for rank, member in visitors:
        client = client_for(member) if member else APIClient()
        for route in routes:
            found += faults(route, team.project, rank, member, client)

    assert not found, "\n".join(found)


@pytest.mark.parametrize("table", TABLES)
def test_an_owner_cannot_reach_objects_through_their_own_project(team, table):
    """Only routes with an id count: other arguments, such as a file type, are the same in every project."""
    patterns = route_patterns()
    routes = [
        route
        for route in import_module(table).routes(team)
        if "<str:project>" in patterns[route.name] and "<int:" in patterns[route.name]
    ]
    client = client_for(team.outsider)

    reached = [
        f"{method} {route.name}"
        for route in routes
        for method in route.methods
        if attempt(client, method, url_of(route, team.outsider.project)).status_code != 404
    ]

    assert not reached


@pytest.mark.parametrize("table", TABLES)
def test_a_body_cannot_name_another_projects_objects(team, table):
    routes, other = import_module(table).routes(team), make_team("other-")
    import_module(table).routes(other)
    accepted = []
    for route, method in [(each, method) for each in routes for method in each.methods]:
        for field in fields_holding(Id, body_of(route, method) or {}):
            body = filled(body_of(route, method), team.project, foreign=field, other_project=other.project)
            response = attempt(client_for(route.only or team.owner), method, url_of(route, team.project), body)
            if response.status_code != 400 or "other-" in response.text:
                accepted.append(f"{method} {route.name} with another project's {field}: {response.status_code}")

    assert not accepted


def test_every_route_that_takes_a_body_has_a_valid_one():
    paths = SchemaGenerator().get_schema(public=True)["paths"]
    taking = [path for path, methods in paths.items() if any("requestBody" in each for each in methods.values())]

    assert {resolve(re.sub(r"{\w+}", "1", path)).url_name for path in taking} == set(BODIES)


def test_the_table_knows_every_route(db):
    listed = set()
    for table in TABLES:
        with transaction.atomic():
            listed |= {route.name for route in import_module(table).routes(make_team())}
            transaction.set_rollback(True)

    assert sorted(name for name, _ in site_routes()) == sorted(listed)
