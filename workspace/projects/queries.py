from django.db.models import QuerySet

from workspace.models import Member, Project, Role, User
from workspace.names import named


def project_named(name: str) -> Project:
    return named(Project.objects, name, "project")


def memberships(user: User) -> QuerySet[Member]:
    return user.memberships.filter(is_active=True).select_related("project").order_by("project__name")


def people(project: Project) -> QuerySet[Member]:
    """The members who can sign in, and so can be given work."""
    return project.members.filter(is_active=True, user__isnull=False).order_by("name")


def may_create_projects(user: User) -> bool:
    return user.is_site_owner or memberships(user).filter(role=Role.OWNER).exists()
