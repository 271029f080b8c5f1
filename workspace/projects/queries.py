from django.db.models import QuerySet

from smellsort.errors import InputError
from workspace.models import Member, Project, Role, User


def project_named(name: str) -> Project:
    if project := Project.objects.filter(name=name.strip()).first():
        return project
    names = ", ".join(Project.objects.order_by("name").values_list("name", flat=True))
    hint = f"The projects are: {names}." if names else "`smellsort import` creates one."
    raise InputError(f"There is no project named {name!r}. {hint}")


def memberships(user: User) -> QuerySet[Member]:
    return user.memberships.filter(is_active=True).select_related("project").order_by("project__name")


def people(project: Project) -> QuerySet[Member]:
    """The members who can sign in, and so can be given work."""
    return project.members.filter(is_active=True, user__isnull=False).order_by("name")


def may_create_projects(user: User) -> bool:
    return user.is_site_owner or memberships(user).filter(role=Role.OWNER).exists()
