"""What a label given under one version of a codebook means under a later one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Literal

from smellsort.codebook.questions import Question
from smellsort.codebook.tree import Code, Codebook

# How much of an earlier code a code took over: all of it (kept or merged in), or a part (split off).
# A merged category has no labels to take over.
Share = Literal["whole", "part", "category"]
Origins = Mapping[str, Share]

RULE_FIELDS = ("definition", "use_when", "avoid_when", "applies_to", "needs_earlier_turn")


class State(StrEnum):
    """What is known about one code on one turn."""

    PRESENT = "present"
    ABSENT = "absent"
    UNRESOLVED = "unresolved"
    NOT_ASSESSED = "not_assessed"
    # The turn had a code that has since been split or redefined.
    REVIEW = "needs_review"


@dataclass(frozen=True)
class Revision:
    """The step from one version to the next.

    `origins` names the earlier codes behind each merged or split code; any other code continues the one with its key.
    `reworded` holds the codes whose rules were edited without changing what they mean. `restored` holds those that an
    earlier version retired, and this one brings back.
    """

    old: Codebook
    new: Codebook
    origins: Mapping[str, Origins] = field(default_factory=dict)
    reworded: frozenset[str] = frozenset()
    restored: frozenset[str] = frozenset()

    def sources(self, key: str) -> Origins:
        """The earlier labels that the code continues. None for a new code."""
        if labels := {source: share for source, share in self.origins.get(key, {}).items() if share != "category"}:
            return labels
        return {key: "whole"} if key in self.old and self.old[key].codable else {}

    def rules_edited(self, key: str) -> bool:
        """Whether its rules differ from those it had. The parts of a split code are expected to have their own."""
        sources = self.sources(key)
        earlier = [self.old[source] for source, share in sources.items() if share == "whole" and source in self.old]
        return bool(earlier) and all(_rules(code) != _rules(self.new[key]) for code in earlier)

    def redefined(self, key: str) -> bool:
        units = {self.old.unit_of(source) for source in self.sources(key) if source in self.old}
        return bool(units - {self.new.unit_of(key)}) or (self.rules_edited(key) and key not in self.reworded)

    def carry(self, states: Mapping[str, State]) -> dict[str, State]:
        """One turn's states under the old version, as states of every label of the new one."""
        return {code.key: self._carry_into(code.key, states) for code in self.new.labels}

    def _carry_into(self, key: str, states: Mapping[str, State]) -> State:
        redefined = self.redefined(key)
        inherited = []
        for source, share in self.sources(key).items():
            state = states.get(source, State.NOT_ASSESSED)
            if state in (State.PRESENT, State.UNRESOLVED) and (redefined or share == "part"):
                state = State.REVIEW
            elif state is State.ABSENT and redefined:
                state = State.NOT_ASSESSED
            inherited.append(state)
        return any_of(inherited)


def any_of(states: Iterable[State]) -> State:
    """The state of "this or that": absent only if each is known to be."""
    found = set(states)
    order = (State.PRESENT, State.REVIEW, State.UNRESOLVED, State.NOT_ASSESSED, State.ABSENT)
    return next((state for state in order if state in found), State.NOT_ASSESSED)


def with_one_answer(states: Mapping[str, State], questions: Iterable[Question]) -> dict[str, State]:
    """Labels from before a category took one answer may give it several, which need another look, or none."""
    checked = dict(states)
    for question in (question for question in questions if question.is_exclusive):
        present = [key for key in question.codes if states.get(key) is State.PRESENT]
        if len(present) > 1:
            checked |= dict.fromkeys(present, State.REVIEW)
        elif any_of(states.get(key, State.ABSENT) for key in question.codes) is State.ABSENT:
            checked |= dict.fromkeys(question.codes, State.NOT_ASSESSED)
    return checked


def carry(states: Mapping[str, State], revisions: Sequence[Revision]) -> dict[str, State]:
    """One turn's states, taken through each revision in turn. A restored code gets its state back."""
    retired: dict[str, tuple[Code, State]] = {}
    for revision in revisions:
        carried = revision.carry(states)
        for key in retired.keys() & carried.keys():
            code, state = retired.pop(key)
            if key in revision.restored and not revision.sources(key):
                last = Revision(Codebook("", (replace(code, parent=""),)), revision.new)
                carried[key] = last.carry({key: state})[key]
        retired |= {key: (revision.old[key], states[key]) for key in states.keys() - carried if key in revision.old}
        states = carried
    return dict(states)


@dataclass(frozen=True, slots=True)
class Resolution:
    """Where an old label ends up: under codes that it certainly has, or codes that it may have. Neither: retired."""

    certain: tuple[str, ...]
    possible: tuple[str, ...]


def resolve(key: str, revisions: Sequence[Revision]) -> Resolution:
    states = carry({key: State.PRESENT}, revisions)
    return Resolution(
        certain=tuple(heir for heir, state in states.items() if state is State.PRESENT),
        possible=tuple(heir for heir, state in states.items() if state is State.REVIEW),
    )


def _rules(code: Code) -> list[list[str]]:
    return [str(getattr(code, name)).split() for name in RULE_FIELDS]
