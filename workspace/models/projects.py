from django.conf import settings
from django.db import models


class Role(models.TextChoices):
    """Each role may do all that the ones before it may."""

    ANNOTATOR = "annotator"
    EXPERT = "expert"
    OWNER = "owner"


class Project(models.Model):
    name = models.CharField(max_length=100, unique=True)
    slug = models.SlugField(max_length=120, unique=True, allow_unicode=True)
    description = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)


class Member(models.Model):
    """Someone whose work a project holds: a person with an account, an imported rater or a model.

    Work points here and not at the account, and a member is never deleted, so labels outlive both.
    """

    class Kind(models.TextChoices):
        PERSON = "person"
        MODEL = "model"

    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="memberships"
    )
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.PERSON)
    role = models.CharField(max_length=10, choices=Role, default=Role.ANNOTATOR)
    languages = models.JSONField(default=list, blank=True, help_text="The languages they read. Empty means any.")
    is_active = models.BooleanField(default=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="member_name_once"),
            models.UniqueConstraint(fields=["project", "user"], name="member_account_once"),
        ]

    def __str__(self) -> str:
        return self.name

    def has_role(self, role: Role) -> bool:
        return Role.values.index(self.role) >= Role.values.index(role)

    @property
    def is_expert(self) -> bool:
        return self.has_role(Role.EXPERT)

    @property
    def is_owner(self) -> bool:
        return self.has_role(Role.OWNER)
