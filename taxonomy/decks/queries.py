from django.db.models import QuerySet

from taxonomy.models import Card, Deck, Iteration
from workspace.models import Member, Project


def decks(project: Project) -> QuerySet[Deck]:
    return project.decks.all()


def iterations(project: Project) -> QuerySet[Iteration]:
    return Iteration.objects.filter(deck__project=project).select_related("deck", "version")


def current_iteration(deck: Deck) -> Iteration:
    return deck.iterations.latest("number")


def cards(project: Project) -> QuerySet[Card]:
    """Every member may see every card: none has an author."""
    return Card.objects.filter(deck__project=project)


def may_manage(member: Member, deck: Deck) -> bool:
    return member.is_owner or (member.is_expert and deck.owner_id in (None, member.pk))
