from tests.routes import ANNOTATOR, ANYONE, EXPERT, OWNER, SIGNED_IN, Route
from workspace.people.links import invitations, invite
from workspace.tokens.actions import create_token


def routes(team):
    secret = invite(actor=team.owner, role="annotator").split("/")[-2]
    invitation = [invitations(team.project).get().pk]
    token = [create_token(user=team.annotator.user, name="script")[0].pk]
    person = [team.annotator.pk]
    return [
        Route("sign-in", {"GET": ANYONE, "POST": ANYONE}),
        Route("sign-out", {"POST": ANYONE}),
        Route("link", {"GET": ANYONE, "POST": ANYONE}, [secret]),
        Route("account", {"GET": SIGNED_IN, "POST": SIGNED_IN}),
        Route("account-delete", {"POST": SIGNED_IN}),
        Route("token-list", {"GET": SIGNED_IN, "POST": SIGNED_IN}),
        Route("token-revoke", {"POST": SIGNED_IN}, token, only=team.annotator),
        Route("home", {"GET": SIGNED_IN, "POST": SIGNED_IN}),
        Route("project-settings", {"GET": OWNER, "POST": OWNER}),
        Route("member-list", {"GET": OWNER, "POST": OWNER}),
        Route("member", {"GET": OWNER, "POST": OWNER}, person),
        Route("member-remove", {"POST": OWNER}, person),
        Route("member-reset", {"POST": OWNER}, person),
        Route("invitation-revoke", {"POST": OWNER}, invitation),
        Route("my-languages", {"GET": ANNOTATOR, "POST": ANNOTATOR}),
        Route("event-list", {"GET": OWNER}),
        Route("api:account", {"GET": SIGNED_IN, "DELETE": SIGNED_IN}),
        Route("api:token-list", {"GET": SIGNED_IN, "POST": SIGNED_IN}),
        Route("api:token", {"DELETE": SIGNED_IN}, token, only=team.annotator),
        Route("api:project-list", {"GET": SIGNED_IN, "POST": SIGNED_IN}),
        Route("api:project", {"GET": ANNOTATOR, "PUT": OWNER}),
        Route("api:member-list", {"GET": EXPERT}),
        Route("api:member", {"GET": OWNER, "PUT": OWNER, "DELETE": OWNER}, person),
        Route("api:member-reset", {"POST": OWNER}, person),
        Route("api:membership", {"GET": ANNOTATOR, "PUT": ANNOTATOR}),
        Route("api:invitation-list", {"GET": OWNER, "POST": OWNER}),
        Route("api:invitation", {"DELETE": OWNER}, invitation),
        Route("api:event-list", {"GET": OWNER}),
    ]
