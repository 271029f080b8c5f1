"""Decks and sorts for tests. Cards are known by their numbers, which count from 1."""

from uuid import uuid4

from taxonomy.board.imports import import_sort
from taxonomy.decks.actions import NewCard, add_cards, create_deck
from taxonomy.decks.queries import current_iteration
from taxonomy.reconciliation.actions import start_reconciliation
from tests.team import client_for

FIRST = {"Forgot": [1, 2, 3], "Broke": [4, 5, 6]}
SECOND = {"forgot": [1, 2], "Regression": [3, 4, 5, 6]}
THIRD = {"Omission": [1, 2, 3], "Broke": [4, 5, 6]}


def make_iteration(team, cards=6, name="Notes", **options):
    """The first iteration of a new deck. `cards` is their number, or the cards themselves."""
    deck = create_deck(project=team.project, actor=team.expert, name=name, **options)
    if isinstance(cards, int):
        cards = [NewCard(f"note {number}", f"quote {number}") for number in range(1, cards + 1)]
    add_cards(actor=team.expert, deck=deck, cards=cards)
    return current_iteration(deck)


def hand_in(iteration, sorter, piles):
    """A submitted sort. A `/` nests piles, and the pile with no name is the discards."""
    paths = {card: tuple(filter(None, name.split("/"))) for name, cards in piles.items() for card in cards}
    return import_sort(actor=sorter, iteration=iteration, sorter=sorter, piles=paths)


def sorted_iteration(team, **options):
    """Both annotators and the expert have submitted. They differ on card 3."""
    iteration = make_iteration(team, **options)
    for sorter, piles in [(team.annotator, FIRST), (team.second_annotator, SECOND), (team.expert, THIRD)]:
        hand_in(iteration, sorter, piles)
    return iteration


def make_draft(team):
    """Cards 1 to 3 lie in `pile-1`, and 4 to 6 in `pile-2`."""
    return start_reconciliation(actor=team.expert, iteration=sorted_iteration(team), clusters=2)


def send(member, url, *steps, **fields):
    return client_for(member).post(url, {"key": uuid4().hex, "steps": steps} | fields)


def create(pile, name=None, **fields):
    return {"do": "create", "pile": pile, "name": name or pile, **fields}


def move(to, *cards):
    return {"do": "move", "cards": cards, "to": to}
