from annotator.explore.actions import add_note
from taxonomy.decks.actions import create_deck
from taxonomy.versions.actions import ensure_current_version
from tests.annotator.builders_rounds import make_sessions
from tests.routes import EXPERT, Route


def routes(team):
    conversation = make_sessions(team.project, 1)[0].conversation
    note = [add_note(actor=team.expert, conversation=conversation, turn=1, text="Seen.").pk]
    create_deck(project=team.project, actor=team.expert, name="For notes")
    version = ensure_current_version(project=team.project)
    return [
        *(Route(f"{prefix}turn-note-create", {"POST": EXPERT}, [conversation.pk]) for prefix in ("", "api:")),
        *(Route(f"{prefix}turn-note-card", {"POST": EXPERT}, note) for prefix in ("", "api:")),
        Route("turn-note-delete", {"POST": EXPERT}, note),
        Route("api:turn-note", {"DELETE": EXPERT}, note),
        Route("api:code-turns", {"GET": EXPERT}, [version.pk, "code_rollback"]),
    ]
