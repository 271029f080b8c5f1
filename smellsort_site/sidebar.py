"""The side bar of a project's pages."""

from typing import Any

from django.http import HttpRequest
from django.utils.encoding import iri_to_uri

from smellsort_site import demo
from workspace.models import Member, Role
from workspace.web.navigation import project_url

# The section, label, route and least role of each entry.
ENTRIES = [
    ("", "Overview", "overview", Role.EXPERT),
    ("", "My work", "my-work", Role.ANNOTATOR),
    ("Data", "Sources", "source-list", Role.EXPERT),
    ("Data", "Conversations", "conversation-list", Role.EXPERT),
    ("Data", "Sessions", "session-list", Role.EXPERT),
    ("Data", "Samples", "sample-list", Role.EXPERT),
    ("Taxonomy", "Card sorts", "deck-list", Role.ANNOTATOR),
    ("Taxonomy", "Taxonomies", "taxonomy-list", Role.ANNOTATOR),
    ("Labels", "Rounds", "round-list", Role.ANNOTATOR),
    ("Labels", "Agreement", "agreement", Role.EXPERT),
    ("Labels", "Adjudication", "adjudication-list", Role.EXPERT),
    ("Labels", "Releases", "release-list", Role.EXPERT),
    ("Models", "Detectors", "detector-list", Role.EXPERT),
    ("Models", "Prevalence", "prevalence", Role.EXPERT),
    ("Models", "Simulations", "simulation-list", Role.EXPERT),
    ("Models", "Endpoints", "endpoint-list", Role.OWNER),
    ("Project", "People", "member-list", Role.OWNER),
    ("Project", "Jobs", "job-list", Role.EXPERT),
    ("Project", "Audit trail", "event-list", Role.OWNER),
    ("Project", "Settings", "project-settings", Role.OWNER),
]


def project_context(request: HttpRequest) -> dict[str, Any]:
    member: Member | None = getattr(request, "member", None)
    if member is None:
        return {}
    about = {"member": member, "project": member.project, "is_demo": member.project.description == demo.DESCRIPTION}
    return about | {"nav": lambda: _links(member, request.path)}


def _links(member: Member, path: str) -> list[dict[str, Any]]:
    links = [
        {"section": section, "label": label, "url": project_url(route, member.project)}
        for section, label, route, role in ENTRIES
        if member.has_role(role)
    ]
    here = iri_to_uri(path)
    current = max((link["url"] for link in links if here.startswith(link["url"])), key=len, default="")
    return [{**link, "is_current": link["url"] == current} for link in links]
