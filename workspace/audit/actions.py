from workspace.models import Event, Member, Project


def record(*, project: Project, actor: Member | None, action: str, summary: str) -> None:
    """Owners read the summary even while they rate blind, so it holds no label, pile, quote or chat text."""
    Event.objects.create(project=project, actor=actor, action=action, summary=summary)
