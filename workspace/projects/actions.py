from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count

from django.db import IntegrityError, transaction
from django.db.models import RestrictedError
from django.dispatch import Signal
from django.utils.text import slugify

from smellsort.errors import InputError, RefusedError
from smellsort.names import spelled_alike
from workspace.audit.actions import record
from workspace.models import AccessLink, Member, Project, Role, User
from workspace.names import checked_name, free_name
from workspace.projects.queries import may_create_projects, people

# Sent with `member` when they leave or list other languages, so that the apps above can reassign their work.
member_changed = Signal()


@transaction.atomic
def create_project(*, user: User | None, name: str, description: str = "") -> Project:
    """A project that a command creates, with no user, belongs to the site's owner."""
    if user and not may_create_projects(user):
        raise RefusedError("Only the owner of a project can create another. Ask one to invite you as an owner.")
    name = free_name(Project.objects, name, "project")
    slugs = _numbered(slugify(name, allow_unicode=True)[:100] or "project", "{}-{}")
    slug = next(slug for slug in slugs if not Project.objects.filter(slug=slug).exists())
    project = Project.objects.create(name=name, slug=slug, description=description)
    owners = [user] if user else User.objects.filter(is_site_owner=True)
    members = [add_member(project=project, user=owner, role=Role.OWNER) for owner in owners]
    record(project=project, actor=members[0] if user else None, action="project.created", summary="Created the project")
    return project


def get_or_create_project(*, name: str) -> Project:
    named = Project.objects.filter(name=name.strip())
    try:
        return named.first() or create_project(user=None, name=name)
    except (IntegrityError, RefusedError):
        # Another command created it in the meantime.
        return named.get()


@transaction.atomic
def update_project(*, actor: Member, name: str, description: str) -> Project:
    """The slug stays, so that links and scripts keep working."""
    project = actor.project
    if name != project.name:
        project.name = free_name(Project.objects, name, "project")
    project.description = description
    project.save(update_fields=["name", "description"])
    record(project=project, actor=actor, action="project.edited", summary="Edited the project's name or description")
    return project


def _numbered(name: str, pattern: str) -> Iterator[str]:
    yield name
    yield from (pattern.format(name, number) for number in count(2))


def add_member(*, project: Project, user: User, role: Role) -> Member:
    """Someone who returns gets their old work back. A newcomer never inherits an imported rater's."""
    if member := project.members.filter(user=user).first():
        if not (member.is_active and member.has_role(role)):
            member.role, member.is_active = role, True
            member.save(update_fields=["role", "is_active"])
        return member
    names = _numbered(user.username, "{} ({})")
    name = next(name for name in names if not project.members.filter(name=name).exists())
    return Member.objects.create(project=project, user=user, name=name, role=role)


def check_rater_names(project: Project, names: Sequence[str], noun: str = "rater") -> None:
    """Refuses an import whose raters' names nearly match each other's, or those in the project."""
    known = list(project.members.values_list("name", flat=True))
    if alike := [pair for pair in spelled_alike([*known, *names]) if pair[1] not in known]:
        first, second = alike[0]
        raise InputError(f"Nothing was imported. “{first}” and “{second}” may be one {noun}. Rename one in the file.")


def forget_raters(raters: Iterable[Member]) -> None:
    """Removes those that an import made, if they have no other work."""
    for rater in raters:
        if rater.user_id is None and rater.is_active:
            with suppress(RestrictedError):
                rater.delete()


def rater_named(*, project: Project, name: str, kind: Member.Kind, role: Role = Role.ANNOTATOR) -> Member:
    """The member of that name, who is created without an account if there is none."""
    name = checked_name(name, "rater", limit=200)
    rater, _ = Member.objects.get_or_create(project=project, name=name, defaults={"kind": kind, "role": role})
    if rater.kind != kind:
        raise InputError(f"“{name}” is a {rater.kind} in this project, and cannot also rate as a {kind}.")
    return rater


@transaction.atomic
def update_member(*, actor: Member, member: Member, role: Role, languages: list[str]) -> None:
    set_languages(member=member, languages=languages)
    if role == member.role:
        return
    _step_down(member)
    member.role = role
    member.save(update_fields=["role"])
    record(project=member.project, actor=actor, action="member.role", summary=f"Made {member.name} an {role}")


@transaction.atomic
def remove_member(*, actor: Member, member: Member) -> None:
    """They lose access, and their work stays."""
    _step_down(member)
    member.is_active = False
    member.save(update_fields=["is_active"])
    member_changed.send(Member, member=member)
    record(project=member.project, actor=actor, action="member.removed", summary=f"Removed {member.name}")


@transaction.atomic
def set_languages(*, member: Member, languages: list[str]) -> None:
    """Spelt as conversations' languages are, such as “Chinese”."""
    member.languages = sorted({language.strip().title() for language in languages if language.strip()})
    member.save(update_fields=["languages"])
    member_changed.send(Member, member=member)


def _step_down(leaver: Member) -> None:
    """Keeps the project an owner, and cancels the links with which a former one could come back."""
    owners = list(people(leaver.project).filter(role=Role.OWNER).select_for_update())
    if owners == [leaver]:
        raise RefusedError(f"{leaver.name} is the only owner of “{leaver.project.name}”. Make another owner first.")
    AccessLink.objects.filter(issuer__memberships=leaver, project=leaver.project).delete()
