"""A project with someone in each role, and ways to act as them."""

from dataclasses import dataclass

from django.urls import reverse
from rest_framework.test import APIClient

from workspace.models import Member, Project, Role, User
from workspace.projects.actions import add_member, create_project

PASSWORD = "plum kettle orbit"


@dataclass
class Team:
    project: Project
    owner: Member
    expert: Member
    annotator: Member
    second_annotator: Member
    outsider: Member  # Owns another project.

    def url(self, name, *args):
        return reverse(name, args=[self.project.slug, *args])


def make_user(name, **fields):
    user = User(username=name, **fields)
    user.set_password(PASSWORD)
    user.save()
    return user


def make_member(project, name, role=Role.ANNOTATOR):
    return add_member(project=project, user=make_user(name), role=role)


def make_team(prefix=""):
    """A second team needs a `prefix` for its names."""
    project = create_project(user=make_user(f"{prefix}owner", is_site_owner=True), name=f"{prefix}study")
    elsewhere = Project.objects.create(name=f"{prefix}elsewhere", slug=f"{prefix}elsewhere")
    return Team(
        project,
        owner=project.members.get(),
        expert=make_member(project, f"{prefix}expert", Role.EXPERT),
        annotator=make_member(project, f"{prefix}annotator-1"),
        second_annotator=make_member(project, f"{prefix}annotator-2"),
        outsider=make_member(elsewhere, f"{prefix}outsider", Role.OWNER),
    )


def client_for(member):
    """Signed in as the member. It posts JSON; pass `format="multipart"` to post a page's form."""
    client = APIClient()
    client.force_login(member.user, backend="django.contrib.auth.backends.ModelBackend")
    return client
