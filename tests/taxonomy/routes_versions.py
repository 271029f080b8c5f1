from smellsort.codebook import builtin_codebook
from taxonomy.versions.actions import create_draft, ensure_current_version
from tests.routes import ANNOTATOR, EXPERT, Route


def routes(team):
    version = [ensure_current_version(project=team.project).pk]
    draft = [create_draft(project=team.project, actor=team.expert, book=builtin_codebook()).pk]
    code, draft_code = [*version, "code_rollback"], [*draft, "code_rollback"]
    read, write = {"GET": ANNOTATOR}, {"POST": EXPERT}
    on_both = [
        ("taxonomy-list", read | write, []),
        ("version-changes", read, version),
        ("version-changes", {"GET": EXPERT}, draft),
        ("version-file", read, [*version, "json"]),
        ("version-file", {"GET": EXPERT}, [*draft, "json"]),
        *((f"code-{edit}", write, draft_code) for edit in ("merge", "split", "shift", "example-add")),
    ]
    return [
        *(Route(prefix + name, methods, args) for prefix in ("", "api:") for name, methods, args in on_both),
        Route("version-start", write),
        Route("version", read, version),
        Route("version", {"GET": EXPERT}, draft),
        Route("version-figure", read, version),
        *(Route(name, {"GET": EXPERT} | write, draft) for name in ("version-describe", "version-publish", "code-new")),
        Route("version-discard", write, draft),
        Route("code", read | write, code),
        Route("code-remove", write, draft_code),
        Route("code-example-remove", write, [*draft_code, "stamp"]),
        *(Route(f"api:{name}", write, draft) for name in ("version-publish", "code-new")),
        Route("api:version-import", write),
        Route("api:version", read | {"PATCH": EXPERT, "DELETE": EXPERT}, version),
        Route("api:code", read | {"PATCH": EXPERT, "DELETE": EXPERT}, code),
        Route("api:code-cards", {"GET": EXPERT}, code),
        Route("api:code-example", {"DELETE": EXPERT}, [*draft_code, "stamp"]),
    ]
