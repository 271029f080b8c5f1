from ingest.samples.actions import draw_sample
from tests.ingest.builders_sources import chat, log_line, make_source, uploaded, whole_sessions
from tests.routes import EXPERT, OWNER, Route


def routes(team):
    source = make_source(team.project, [chat("c", "a", "b", "c", "d")])
    whole_sessions(team.project)
    sample = [draw_sample(project=team.project, actor=None, name="s").pk]
    conversation = [source.conversations.get().pk]
    draft = [uploaded(team.owner, log_line("d", "a", "b")).pk]
    return [
        Route("source-list", {"GET": EXPERT}),
        Route("source-upload", {"GET": OWNER, "POST": OWNER}),
        Route("source", {"GET": EXPERT, "POST": OWNER}, [source.pk]),
        Route("source-preview", {"GET": OWNER, "POST": OWNER}, draft),
        Route("source-skips", {"GET": EXPERT}, [source.pk]),
        Route("source-delete", {"POST": OWNER}, draft),
        Route("api:source-list", {"GET": EXPERT, "POST": OWNER}),
        Route("api:source", {"GET": EXPERT, "PUT": OWNER, "DELETE": OWNER}, [source.pk]),
        Route("api:source-preview", {"POST": OWNER}, draft),
        Route("api:source-import", {"POST": OWNER}, draft),
        Route("api:source-skips", {"GET": EXPERT}, [source.pk]),
        Route("conversation-list", {"GET": EXPERT}),
        Route("conversation", {"GET": EXPERT}, conversation),
        Route("api:conversation-annotations", {"GET": EXPERT}, conversation),
        Route("api:conversation-files", {"GET": EXPERT}, conversation),
        Route("dump", {"GET": EXPERT}, ["conversations"]),
        Route("api:conversation-list", {"GET": EXPERT}),
        Route("api:conversation", {"GET": EXPERT}, conversation),
        Route("api:facets", {"GET": EXPERT}),
        Route("api:funnel", {"GET": EXPERT}),
        Route("api:dump", {"GET": EXPERT}, ["sessions"]),
        Route("sample-list", {"GET": EXPERT}),
        Route("sample-create", {"GET": EXPERT, "POST": EXPERT}),
        Route("sample", {"GET": EXPERT}, sample),
        Route("sample-table", {"GET": EXPERT}, sample),
        Route("sample-delete", {"POST": OWNER}, sample),
        Route("api:sample-list", {"GET": EXPERT, "POST": EXPERT}),
        Route("api:sample", {"GET": EXPERT, "DELETE": OWNER}, sample),
        Route("api:sample-sessions", {"GET": EXPERT}, sample),
    ]
