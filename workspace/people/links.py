"""One-time links: for the first owner, for invitations, and for a new password."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from smellsort.errors import InputError, RefusedError
from workspace.audit.actions import record
from workspace.models import AccessLink, Member, Project, Role, User
from workspace.secrets import hashed, new_secret

Purpose = AccessLink.Purpose
LIFETIMES = {
    Purpose.FIRST_OWNER: timedelta(days=7),
    Purpose.INVITATION: timedelta(days=14),
    Purpose.RESET: timedelta(days=1),
}


def live_links() -> QuerySet[AccessLink]:
    return AccessLink.objects.filter(expires_at__gt=timezone.now())


def link_for(secret: str) -> AccessLink | None:
    return live_links().filter(secret_hash=hashed(secret)).first()


def invitations(project: Project) -> QuerySet[AccessLink]:
    return live_links().filter(project=project, purpose=Purpose.INVITATION).order_by("pk")


@transaction.atomic
def issue_first_owner_link() -> str | None:
    """The path of a new link, which cancels any earlier one. None once anyone has an account."""
    if User.objects.exists():
        return None
    AccessLink.objects.filter(purpose=Purpose.FIRST_OWNER).delete()
    return _issue(Purpose.FIRST_OWNER)


@transaction.atomic
def invite(*, actor: Member, role: Role, note: str = "") -> str:
    record(project=actor.project, actor=actor, action="member.invited", summary=f"Made an invitation for an {role}")
    return _issue(Purpose.INVITATION, project=actor.project, role=role, note=note, issuer=actor.user)


@transaction.atomic
def revoke_invitation(*, actor: Member, invitation: AccessLink) -> None:
    invitation.delete()
    record(project=actor.project, actor=actor, action="member.uninvited", summary="Revoked an invitation")


@transaction.atomic
def issue_reset_link(*, actor: Member, member: Member) -> str:
    assert member.user
    if not may_reset(issuer=actor.user, user=member.user):
        raise RefusedError(
            f"The account of {member.name} reaches further than the projects that you own. Ask the site's owner, "
            "or the server's operator, who can run `smellsort resetlink`."
        )
    record(project=actor.project, actor=actor, action="member.reset", summary=f"Made a reset link for {member.name}")
    return _issue_reset(member.user, issuer=actor.user)


def issue_operator_reset_link(*, username: str) -> str:
    user = User.objects.named(username)
    if user is None:
        raise InputError(f"There is no account named {username!r}.")
    return _issue_reset(user, issuer=None)


def may_reset(*, issuer: User | None, user: User) -> bool:
    """A reset link opens the whole account, so its issuer must own all that the account can reach."""
    if issuer is None or issuer.is_site_owner or issuer == user:
        return True
    owned = issuer.memberships.filter(is_active=True, role=Role.OWNER).values("project")
    return not user.is_site_owner and not user.memberships.filter(is_active=True).exclude(project__in=owned).exists()


def use_up(link: AccessLink) -> None:
    """Call it within the transaction that acts on the link."""
    if not live_links().filter(pk=link.pk).delete()[0]:
        raise RefusedError("This link has just been used or revoked. Ask for a new one.")


def _issue_reset(user: User, issuer: User | None) -> str:
    AccessLink.objects.filter(purpose=Purpose.RESET, user=user).delete()
    return _issue(Purpose.RESET, user=user, issuer=issuer)


def _issue(purpose: Purpose, **fields: Any) -> str:
    secret = new_secret()
    expires_at = timezone.now() + LIFETIMES[purpose]
    AccessLink.objects.create(purpose=purpose, secret_hash=hashed(secret), expires_at=expires_at, **fields)
    return reverse("link", args=[secret])
