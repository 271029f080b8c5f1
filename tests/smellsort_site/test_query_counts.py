"""The same study at two sizes: no page or API list may ask the database more often for the larger."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from smellsort_site.demo import cast, study
from smellsort_site.demo.chats import demo_chats
from tests.smellsort_site.crawl import demo_owner, reachable_pages
from tests.smellsort_site.test_access import site_routes
from tests.team import client_for

# These answer only to a query that names what to count.
NEED_A_QUERY = {"api:prevalence", "api:simulation-comparison", "api:split-with-model"}
NEED_A_QUERY |= {"api:crosstab", "api:crosstab-cell", "api:prevalence-cell"}


def query_counts(member):
    lists = {
        name: reverse(name, args=[member.project.slug])
        for name, pattern in site_routes()
        if name.startswith("api:")
        and pattern.count("<") == 1
        and "<str:project>" in pattern
        and name not in NEED_A_QUERY
    }
    client, counts = client_for(member), {}
    for name, url in (reachable_pages(member, each=1) | lists).items():
        with CaptureQueriesContext(connection) as queries:
            response = client.get(url)
        if response.status_code != 405:  # A route that takes only POST.
            assert response.status_code == 200, f"{name}: {response.text[:200]}"
            counts[name] = len(queries)
    return counts


@pytest.mark.slow
def test_query_counts_do_not_grow_with_the_data(team, monkeypatch):
    with monkeypatch.context() as smaller:
        smaller.setattr(study, "NAME", "small")
        smaller.setattr(study, "_STUDY_SIZE", 10)
        smaller.setattr(cast, "demo_chats", lambda: demo_chats()[::2])
        small_owner = demo_owner(team)
    large_owner = demo_owner(team)

    small, large = query_counts(small_owner), query_counts(large_owner)

    assert {
        "overview",
        "conversation-list",
        "round",
        "agreement",
        "api:conversation-list",
    } <= small.keys() & large.keys()
    assert {name: (count, large[name]) for name, count in small.items() if large.get(name, 0) > count} == {}
