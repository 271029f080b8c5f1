from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models

from workspace.models.projects import Project, Role


class Accounts(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        if user := self.named(username or ""):
            return user
        raise self.model.DoesNotExist

    def named(self, username: str) -> "User | None":
        """In any letter case. SQLite's own comparison folds only ASCII."""
        wanted = self.model.normalize_username(username).casefold()
        names = (name for name in self.values_list("username", flat=True) if name.casefold() == wanted)
        return self.filter(username=username).first() or self.filter(username=next(names, None)).first()


class User(AbstractBaseUser):
    username = models.CharField("name", max_length=150, unique=True)
    is_site_owner = models.BooleanField(default=False, help_text="Owns the projects that commands create.")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = Accounts()

    USERNAME_FIELD = "username"


class AccessLink(models.Model):
    """A link that works once. Only its hash is stored."""

    class Purpose(models.TextChoices):
        FIRST_OWNER = "first_owner"
        INVITATION = "invitation"
        RESET = "reset"

    purpose = models.CharField(max_length=20, choices=Purpose)
    secret_hash = models.CharField(max_length=64, unique=True)
    project = models.ForeignKey(Project, models.CASCADE, null=True, blank=True, related_name="+")
    role = models.CharField(max_length=10, choices=Role, blank=True)
    user = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="+")
    issuer = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="+")
    note = models.CharField(max_length=100, blank=True)
    expires_at = models.DateTimeField()


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    secret_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
