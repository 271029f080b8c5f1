from django.db.models import QuerySet
from drf_spectacular.authentication import TokenScheme
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from workspace.models import ApiToken, User
from workspace.prepared import prepared
from workspace.secrets import hashed


@prepared
def _tokens(secret_hash: str) -> QuerySet[ApiToken]:
    return ApiToken.objects.select_related("user").filter(secret_hash=secret_hash)


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        token = next(iter(_tokens(hashed(key))), None)
        if token is None:
            raise AuthenticationFailed("That token is unknown or has been revoked.")
        return token.user, token


class BearerScheme(TokenScheme):
    target_class = f"{__name__}.BearerAuthentication"
    priority = 1
