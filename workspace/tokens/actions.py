from workspace.models import ApiToken, User
from workspace.names import checked_name
from workspace.secrets import hashed, new_secret


def create_token(*, user: User, name: str) -> tuple[ApiToken, str]:
    """The token and its secret, which is not stored and cannot be shown again."""
    secret = new_secret()
    return user.api_tokens.create(name=checked_name(name, "token"), secret_hash=hashed(secret)), secret
