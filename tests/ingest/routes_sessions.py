from ingest.session_audits.actions import create_audit
from tests.ingest.builders_sessions import make_chat, split
from tests.routes import ANNOTATOR, EXPERT, OWNER, Route


def routes(team):
    chat = make_chat(team.project, "chat").pk
    split(team.project)
    audit = create_audit(project=team.project, actor=None, name="Audit", auditors=[team.annotator]).pk
    return [
        Route("session-list", {"GET": EXPERT}),
        Route("split-start", {"POST": EXPERT}),
        Route("split-with-model", {"GET": OWNER, "POST": OWNER}),
        Route("split-queue", {"GET": EXPERT}),
        Route("split-review", {"GET": EXPERT}, [chat]),
        Route("api:session-list", {"GET": EXPERT}),
        Route("api:split", {"GET": EXPERT, "POST": EXPERT}),
        Route("api:split-with-model", {"GET": OWNER, "POST": OWNER}),
        Route("api:split-queue", {"GET": EXPERT}),
        Route("api:conversation-split", {"GET": EXPERT, "PUT": EXPERT}, [chat]),
        Route("session-audit-list", {"GET": EXPERT, "POST": EXPERT}),
        Route("session-audit", {"GET": EXPERT}, [audit]),
        Route("session-audit-continue", {"GET": ANNOTATOR, "POST": ANNOTATOR}, [audit], only=team.annotator),
        Route("session-audit-finish", {"GET": ANNOTATOR, "POST": ANNOTATOR}, [audit], only=team.annotator),
        Route("session-audit-delete", {"POST": EXPERT}, [audit]),
        Route("api:session-audit", {"GET": EXPERT, "DELETE": EXPERT}, [audit]),
        Route("session-audit-item", {"GET": ANNOTATOR, "POST": ANNOTATOR}, [audit, 1], only=team.annotator),
        Route("api:session-audit-list", {"GET": EXPERT, "POST": EXPERT}),
        Route("api:session-audit-results", {"GET": EXPERT}, [audit]),
        Route("api:session-audit-progress", {"GET": ANNOTATOR, "POST": ANNOTATOR}, [audit], only=team.annotator),
        Route("api:session-audit-item", {"GET": ANNOTATOR, "PUT": ANNOTATOR}, [audit, 1], only=team.annotator),
    ]
