"""The sidebar, built from the `nav` list in each feature's `urls` module."""

from dataclasses import dataclass
from typing import Any

from django.db.models import TextChoices
from django.http import HttpRequest
from django.urls import reverse
from django.utils.encoding import iri_to_uri

from workspace.features import declared
from workspace.models import Member, Project, Role


class Section(TextChoices):
    START = "start", ""
    DATA = "data", "Data"
    TAXONOMY = "taxonomy", "Taxonomy"
    LABELS = "labels", "Labels"
    MODELS = "models", "Models"
    PROJECT = "project", "Project"


@dataclass(frozen=True)
class NavItem:
    section: Section
    position: int
    label: str
    url_name: str
    role: Role


def project_url(name: str, project: Project, *args: object) -> str:
    return reverse(name, args=[project.slug, *args])


def project_context(request: HttpRequest) -> dict[str, Any]:
    member: Member | None = getattr(request, "member", None)
    if member is None:
        return {}
    return {"member": member, "project": member.project, "nav": lambda: _links(member, request.path)}


def _links(member: Member, path: str) -> list[dict[str, Any]]:
    items = sorted(declared("urls", "nav"), key=lambda item: (Section.values.index(item.section), item.position))
    links = [
        {"section": item.section.label, "label": item.label, "url": project_url(item.url_name, member.project)}
        for item in items
        if member.has_role(item.role)
    ]
    here = iri_to_uri(path)
    current = max((link["url"] for link in links if here.startswith(link["url"])), key=len, default="")
    return [{**link, "is_current": link["url"] == current} for link in links]
