"""Schemathesis sends valid and invalid requests, made from the OpenAPI schema, to the objects of the access table."""

import io
import json
import os
from importlib import import_module

import pytest
import requests
import schemathesis
from django.core.management import call_command
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.bodies import File, fields_holding, filled
from tests.smellsort_site.test_access import TABLES, body_of, url_of
from workspace.tokens.actions import create_token

EXAMPLES = int(os.environ.get("SMELLSORT_TEST_FUZZ_EXAMPLES", "8"))
# What deletes an object comes after what needs it. Tables list the account first, so they are read backwards.
METHODS = ["GET", "PUT", "PATCH", "POST", "DELETE"]


@pytest.fixture(scope="module")
def schema():
    document = io.StringIO()
    call_command("spectacular", "--validate", "--fail-on-warn", "--format", "openapi-json", stdout=document)
    return schemathesis.openapi.from_dict(json.loads(document.getvalue()))


def misfits(operation, response):
    """A success must be one that the schema documents. Every failure has the same two keys."""
    if not response.ok:
        return [] if {"detail", "code"} <= set(response.json()) else [f"{operation.label}: {response.text}"]
    if str(response.status_code) not in operation.definition.raw["responses"]:
        return [f"{operation.label} answers {response.status_code}, which is not in the schema"]
    if "Content-Disposition" in response.headers:
        return []
    try:
        operation.validate_response(response)
    except (AssertionError, BaseExceptionGroup) as failure:
        return [f"{operation.label}: {getattr(failure, 'exceptions', failure)!s:.400}"]
    return []


def faults(operation, url, session):
    found = []
    takes_input = operation.body or operation.query
    modes = schemathesis.GenerationMode if takes_input else [schemathesis.GenerationMode.POSITIVE]
    place = dict.fromkeys(parameter.name for parameter in operation.path_parameters)

    @settings(
        max_examples=EXAMPLES if takes_input else 1,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.one_of([operation.as_strategy(mode, path_parameters=dict.fromkeys(place, 1)) for mode in modes]))
    def send(case):
        request = case.as_transport_kwargs(base_url=url) | {"url": url}
        response = session.request(**request)
        if response.status_code >= 500:
            found.append(f"{operation.label}: {case.query!r} {case.body!r}")
        found.extend(misfits(operation, response))

    send()
    return found


@pytest.mark.slow
@pytest.mark.parametrize("table", TABLES)
def test_every_answer_fits_the_schema(table, live_server, team, schema):
    routes = [route for route in import_module(table).routes(team) if route.name.startswith("api:")]
    found = []
    for method in METHODS:
        for route in (route for route in reversed(routes) if method in route.methods):
            path, member = url_of(route, team.project), route.only or team.owner
            with requests.Session() as session:
                session.headers["Authorization"] = f"Bearer {create_token(user=member.user, name='fuzz')[1]}"
                operation, url = schema.find_operation_by_path(method, path), live_server.url + path
                if (body := body_of(route, method)) and not fields_holding(File, body):
                    found += misfits(operation, session.request(method, url, json=filled(body, team.project)))
                found += faults(operation, url, session)

    assert not found, "\n".join(sorted(set(found)))
