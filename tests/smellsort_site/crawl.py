"""Finds a project's pages as a visitor would, by their links."""

import re
from html import unescape
from urllib.parse import urldefrag, urljoin, urlsplit

from django.urls import resolve

from smellsort_site.demo.study import add_demo
from tests.team import client_for
from workspace.jobs.workers import run_unclaimed_jobs


def reachable_pages(member, each=2):
    """The first address of each kind of page that links lead to. Up to `each` addresses of a kind must answer."""
    client, start = client_for(member), f"/projects/{member.project.slug}/"
    waiting, tried, pages = [start, "/", "/account/"], {}, {}
    while waiting:
        url = waiting.pop(0)
        name = resolve(urlsplit(url).path).url_name
        addresses = tried.setdefault(name, [])
        if url in addresses or len(addresses) >= each:
            continue
        addresses.append(url)
        response = client.get(url)
        assert response.status_code in (200, 302), f"{url} answers {response.status_code} to the {member.role}"
        if response.status_code == 302:
            waiting.append(response["Location"])
        elif response["Content-Type"].startswith("text/html") and "Content-Disposition" not in response:
            pages.setdefault(name, url)
            links = (urljoin(url, unescape(href)) for href in re.findall(r'<a [^>]*href="([^"#][^"]*)"', response.text))
            waiting += [urldefrag(link).url for link in links if link.startswith((start, "/account/"))]
    return pages


def demo_owner(team):
    owner = add_demo().members.get(user=team.owner.user)
    run_unclaimed_jobs()
    return owner
