from django.urls import reverse

from workspace.models import Project


def project_url(name: str, project: Project, *args: object) -> str:
    return reverse(name, args=[project.slug, *args])
