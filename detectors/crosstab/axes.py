"""What the rows or the columns of a cross-table can be."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from annotator.labels.queries import code_names
from annotator.labels.states import TurnState
from annotator.models import Round
from detectors.prevalence.units import BY_TURN, groupings, session_groups
from ingest.models import Session
from smellsort.agreement import NO_LABEL
from smellsort.codebook.lineage import State
from smellsort.codebook.questions import session_codes
from smellsort.errors import InputError
from taxonomy.versions.queries import codebook_of

CODE, NEXT_CODE = "code", "next-code"
AXES_HELP = "code, next-code, a category's key, next:KEY, model, month or metadata:NAME"
_NEXT, _CATEGORY = "next:", "category:"


class Place(NamedTuple):
    """A turn of a session. `states` has the session's rated turns by number."""

    session: Session
    number: int
    next_number: int | None
    states: Mapping[int, TurnState]


@dataclass(frozen=True)
class Axis:
    """It reads the codes `names` of a turn, of the next or of the session; or it reads a session's group."""

    key: str
    title: str
    reads: Literal["turn", "next", "session", "group"]
    names: Mapping[str, str] = field(default_factory=dict)
    groups: Mapping[int, str] = field(default_factory=dict)

    def values(self, place: Place) -> Sequence[str] | None:
        """None where they are not known, which leaves the turn out of the table."""
        if self.reads == "group":
            return [self.groups[place.session.pk]]
        state = self.state(place)
        outcomes = [state.states.get(key, State.NOT_ASSESSED) for key in self.names] if state else []
        if State.UNRESOLVED in outcomes or not {State.PRESENT, State.ABSENT}.intersection(outcomes):
            return None
        if self.reads != "session" and not is_settled(state):
            return None
        present = [key for key, outcome in zip(self.names, outcomes, strict=True) if outcome is State.PRESENT]
        return present or ([NO_LABEL] if NO_LABEL in self.names else [])

    def state(self, place: Place) -> TurnState | None:
        if self.reads == "session":
            return next((state for state in place.states.values() if state.session_keys), None)
        return place.states.get((place.next_number or 0) if self.reads == "next" else place.number)


def is_settled(state: TurnState | None) -> bool:
    """A dispute about the session does not unsettle the turn that holds the session's answers."""
    if state is None:
        return False
    return {key for key, outcome in state.states.items() if outcome is State.UNRESOLVED} <= state.session_keys


def axis_choices(round: Round) -> dict[str, str]:
    """By key, the title of each axis that the round's table can have."""
    assert round.version
    book = codebook_of(round.version)
    groups = {key: title for key, title in groupings(round.project).items() if key != BY_TURN}
    choices = {CODE: "Code", NEXT_CODE: "Code of the next turn"}
    for category in (code for code in book.codes if not code.codable):
        if set(book.under(category.key)).intersection(round.code_keys):
            is_taken = category.key in groups or category.key in (CODE, NEXT_CODE)
            choices[_CATEGORY + category.key if is_taken else category.key] = category.name
            if book.unit_of(category.key) == "turn":
                choices[_NEXT + category.key] = f"{category.name} of the next turn"
    return choices | groups


def axis_for(round: Round, key: str, *, with_none: bool) -> Axis:
    """`with_none` adds a line for the turns that have none of the axis's codes."""
    assert round.version
    choices, book = axis_choices(round), codebook_of(round.version)
    key = key if key in choices else key.removeprefix(_CATEGORY)
    if key not in choices:
        raise InputError(f"“{key[:80]}” cannot be rows or columns here. These can: {', '.join(choices)}.")
    if key in groupings(round.project):
        sessions = Session.objects.filter(pk__in=round.items.values("session"))
        return Axis(key, choices[key], "group", groups=session_groups(round.project, sessions, key))
    category = "" if key in (CODE, NEXT_CODE) else key.removeprefix(_NEXT).removeprefix(_CATEGORY)
    keys = [code for code in round.code_keys if not category or code in book.under(category)]
    of_session = session_codes(round.questions)
    of_turn = [code for code in keys if code not in of_session]
    is_next = key == NEXT_CODE or key.startswith(_NEXT)
    if is_next and not of_turn:
        raise InputError("These codes describe whole sessions, so no turn follows them.")
    # Within one question its name need not be said again.
    is_one_question = any(set(of_turn or keys) <= set(question.codes) for question in round.questions)
    full_names = code_names(round)
    names = {code: book[code].name if is_one_question else full_names[code] for code in of_turn or keys}
    reads: Literal["turn", "next", "session"] = "next" if is_next else "turn" if of_turn else "session"
    return Axis(key, choices[key], reads, names | ({NO_LABEL: "No code"} if with_none else {}))
