from axes.utils import reset as forget_failed_sign_ins
from django.db import transaction

from smellsort.errors import RefusedError
from workspace.audit.actions import record
from workspace.models import AccessLink, Member, Project, Role, User
from workspace.names import checked_name
from workspace.people.links import may_reset, use_up
from workspace.projects.actions import add_member, remove_member
from workspace.projects.queries import memberships


@transaction.atomic
def create_first_owner(*, link: AccessLink, username: str, password: str) -> User:
    """They own the projects that commands made before them."""
    use_up(link)
    user = _create_account(username, password, is_site_owner=True)
    for project in Project.objects.all():
        _admit(project, user, Role.OWNER)
    return user


@transaction.atomic
def sign_up(*, link: AccessLink, username: str, password: str) -> User:
    user = _create_account(username, password)
    accept_invitation(link=link, user=user)
    return user


@transaction.atomic
def accept_invitation(*, link: AccessLink, user: User) -> Member:
    assert link.project
    use_up(link)
    return _admit(link.project, user, Role(link.role))


@transaction.atomic
def reset_password(*, link: AccessLink, password: str) -> User:
    """Whoever knew the old password loses their sessions and tokens."""
    assert link.user
    use_up(link)
    if not may_reset(issuer=link.issuer, user=link.user):
        raise RefusedError("This account has joined another project since the link was made. Ask for a new link.")
    link.user.set_password(password)
    link.user.save(update_fields=["password"])
    link.user.api_tokens.all().delete()
    forget_failed_sign_ins(username=link.user.username.casefold())
    return link.user


@transaction.atomic
def delete_account(*, user: User) -> None:
    """Their labels and sorts stay in their projects, under their name."""
    for member in memberships(user):
        remove_member(actor=member, member=member)
    user.delete()


def _create_account(username: str, password: str, *, is_site_owner: bool = False) -> User:
    username = User.normalize_username(checked_name(username, "account"))
    if User.objects.named(username):
        raise RefusedError(f"The name “{username}” is taken. If it is yours, sign in and open the link again.")
    user = User(username=username, is_site_owner=is_site_owner)
    user.set_password(password)
    user.save()
    return user


def _admit(project: Project, user: User, role: Role) -> Member:
    member = add_member(project=project, user=user, role=role)
    record(project=project, actor=member, action="member.joined", summary=f"Joined as an {member.role}")
    return member
