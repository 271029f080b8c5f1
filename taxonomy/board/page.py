"""What the board's page starts from."""

from dataclasses import asdict
from typing import Any

from taxonomy.board.layout import TRAYS
from taxonomy.board.queries import shuffled_cards
from taxonomy.board.steps import Rules
from taxonomy.models import Board
from workspace.models import Member
from workspace.web.navigation import project_url

# A card shows a few lines, and search covers this much. The panel beside the board has the whole text.
SHOWN_CHARACTERS = 600


def board_context(member: Member, board: Board, rules: Rules, state: dict[str, Any], url: str) -> dict[str, Any]:
    """`url` is the API route that reads and changes the board."""
    iteration, deck = board.iteration, board.iteration.deck
    data = {
        "key": f"board:{board.key}:{member.pk}",
        "urls": {
            "state": url,
            "context": project_url("card-context", member.project, deck.pk, 0),
            "alike": project_url("api:card-alike", member.project, deck.pk, 0),
        },
        "rules": asdict(rules) | {"can_find_alike": deck.allows_alike},
        "cards": [
            {"number": card.number, "note": card.note[:SHOWN_CHARACTERS], "quote": card.quote[:SHOWN_CHARACTERS]}
            for card in shuffled_cards(board)
        ],
        "state": state,
    }
    return {"iteration": iteration, "deck": deck, "board": data, "trays": TRAYS}
