"""Three card sorts, their reconciliation into a taxonomy, and a deck that is left for the owner."""

import tomllib
from collections import Counter, defaultdict
from importlib.resources import files

from smellsort.codebook import builtin_codebook
from smellsort_site.demo.cast import Cast
from taxonomy.board.actions import change_sort, start_sort, submit_sort
from taxonomy.board.layout import Layout
from taxonomy.board.steps import Step
from taxonomy.decks.actions import NewCard, add_cards, create_deck, end_iteration
from taxonomy.models import Deck, Reconciliation, TaxonomyVersion
from taxonomy.reconciliation.actions import add_comment, change_draft, make_taxonomy, start_reconciliation
from taxonomy.versions.actions import publish
from taxonomy.versions.edits import add_code, describe_draft, edit_code

_RULES = ("use_when", "avoid_when", "applies_to", "needs_earlier_turn", "examples")
_KINDS_OF_SOFTWARE = {
    "Web": "The first prompt is about a web page, or about code that serves or fetches one.",
    "Data": "The first prompt is about reading, querying, counting or plotting records.",
    "Other software": "The first prompt is about anything else, such as a tool, a game or a helper function.",
}
_CARDS_LEFT = 12
_TAXONOMY = "Smells of the example chats"


def sort_deck(cast: Cast, deck: Deck) -> None:
    habits = tomllib.loads((files(__package__) / "piles.toml").read_text(encoding="utf-8"))
    smells = _smells(cast, deck)
    for letter, sorter in cast.raters.items():
        piles = defaultdict(list)
        for card in deck.cards.all():
            smell = habits[letter]["strays"].get(card.note, smells[card.number])
            piles[habits[letter]["piles"][smell]].append(card.number)
        steps: list[Step] = []
        for number, (name, cards) in enumerate(piles.items()):
            pile = f"pile-{number}"
            steps += [{"do": "create", "pile": pile, "name": name}, {"do": "move", "cards": cards, "to": pile}]
        sort = start_sort(actor=sorter, iteration=deck.iterations.get())
        change_sort(actor=sorter, sort=sort, key="sorted", steps=steps)
        submit_sort(actor=sorter, sort=sort)


def reconcile(cast: Cast, deck: Deck) -> TaxonomyVersion:
    """The expert arrives at the built-in smells, so the new version continues their keys and takes their rules."""
    book, iteration = builtin_codebook(), deck.iterations.get()
    end_iteration(actor=cast.expert, iteration=iteration)
    draft = start_reconciliation(actor=cast.expert, iteration=iteration, clusters=len(book.labels))
    _edit_draft(cast, draft, _smells(cast, deck))
    add_comment(actor=cast.expert, draft=draft, text="I kept rollback apart from breakdown: it needs an earlier fix.")
    version = make_taxonomy(actor=cast.expert, draft=draft, name=_TAXONOMY, publish=False)
    describe_draft(actor=cast.expert, version=version, name=_TAXONOMY, guidance=book.guidance)
    for code in book.codes:
        rules = {name: getattr(code, name) for name in _RULES}
        edit_code(actor=cast.expert, version=version, key=code.key, **rules)
    question = add_code(
        actor=cast.expert, version=version, name="Kind of software", codable=False, choice="one", unit="session"
    )
    for name, definition in _KINDS_OF_SOFTWARE.items():
        add_code(actor=cast.expert, version=version, name=name, definition=definition, parent=question)
    return publish(actor=cast.expert, version=version, note="Reconciled from three example sorts.")


def leave_to_sort(cast: Cast, deck: Deck) -> None:
    instructions = "Put cards that describe the same kind of problem in one pile, and name it. They are model-written."
    small = create_deck(project=cast.project, actor=cast.expert, name="Your turn to sort", instructions=instructions)
    cards = deck.cards.order_by("number")[:_CARDS_LEFT]
    copies = [NewCard(card.note, card.quote, card.turn, card.earlier_turn, card.session) for card in cards]
    add_cards(actor=cast.expert, deck=small, cards=copies)
    sort_deck(cast, small)


def _smells(cast: Cast, deck: Deck) -> dict[int, str]:
    """The smell that each card's note was written for."""
    by_note = {mark.note: mark.code for chat in cast.chats.values() for mark in chat.marks}
    return {card.number: by_note[card.note] for card in deck.cards.all()}


def _edit_draft(cast: Cast, draft: Reconciliation, smells: dict[int, str]) -> None:
    def change(why: str, steps: list[Step]) -> None:
        draft.board.refresh_from_db()
        key = f"edit-{draft.board.revision}"
        change_draft(actor=cast.expert, draft=draft, key=key, steps=steps, why=why, base=draft.board.revision)

    layout = Layout.from_json(draft.board.layout)
    clusters = {
        Counter(smells[card] for card in layout.cards_in(pile.id)).most_common(1)[0][0]: pile.id
        for pile in layout.standing
    }
    for code in builtin_codebook().codes:
        pile = clusters.get(code.key, code.key)
        steps: list[Step] = [
            {"do": "rename" if code.key in clusters else "create", "pile": pile, "name": code.name},
            {"do": "describe", "pile": pile, "description": code.definition},
            *([{"do": "nest", "pile": pile, "parent": code.parent}] if code.parent else []),
        ]
        change("Use the name that the built-in taxonomy has for this, so that results can be compared.", steps)
        if strays := [card for card, smell in smells.items() if smell == code.key and layout.place_of(card) != pile]:
            change(
                "The sorters differed, and this definition fits best.", [{"do": "settle", "cards": strays, "to": pile}]
            )
    if spare := [pile.id for pile in layout.standing if pile.id not in clusters.values()]:
        change("Their cards have moved to other piles.", [{"do": "remove", "pile": pile} for pile in spare])
