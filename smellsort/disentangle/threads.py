"""Turns on one topic, and the evidence that two such threads are one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from smellsort.disentangle.signals import Signals

_TERSE = 50


@dataclass(frozen=True, eq=False)
class Thread:
    """`places` are the turns' indexes in the conversation. `opener` is the first turn that is not small talk."""

    places: frozenset[int]
    opener: Signals
    topic: dict[str, float]
    length: float
    key_terms: set[str]
    subjects: set[str]
    languages: set[str]
    files: dict[str, float]
    identifiers: set[str]
    fresh_starts: int

    @classmethod
    def of(cls, turn: Signals, places: frozenset[int]) -> "Thread":
        about = (turn.key_terms, turn.subjects, set(turn.languages), turn.files, turn.identifiers)
        return cls(places, turn, turn.topic, 1.0, *about, turn.opens_task or turn.is_look_up)

    def joined(self, later: "Thread") -> "Thread":
        topic = self.topic.copy()
        for term, weight in later.topic.items():
            topic[term] = topic.get(term, 0) + weight
        return Thread(
            self.places | later.places,
            self.opener,
            topic,
            math.hypot(*topic.values()) or 1.0,
            self.key_terms | later.key_terms,
            self.subjects | later.subjects,
            self.languages | later.languages,
            self.files | {file: max(weight, self.files.get(file, 0)) for file, weight in later.files.items()},
            self.identifiers | later.identifiers,
            self.fresh_starts + later.fresh_starts,
        )

    def evidence(self, later: "Thread") -> dict[str, float]:
        """For and against `later`, which starts after this thread does, being more of it."""
        turn = later.opener
        follows = min(later.places) - 1 in self.places and not turn.changes_subject
        unseen = [term for term in turn.prompt_terms if term not in self.topic]
        new_code = turn.code_terms.difference(self.topic) if self.languages else ()
        on_topic = self._similarity(turn.topic)
        same_topic = on_topic if later.topic is turn.topic else self._similarity(later.topic) / later.length
        return {
            "bias": 1,
            "follows": follows,
            "same_topic": math.sqrt(same_topic),
            "opens_on_topic": math.sqrt(on_topic),
            # Long threads and wordy turns are more alike by chance.
            "turns": math.log(min(len(self.places), len(later.places))),
            "few_terms": 5 / math.sqrt(1 + min(len(self.topic), len(later.topic))),
            "keeps_key_terms": len(later.topic.keys() & self.key_terms) / (len(self.key_terms) + 1),
            # Replies resemble each other more than tasks do, so the prompts are also compared alone.
            "same_subjects": _overlap(self.subjects, later.subjects),
            "known_words": (len(turn.prompt_terms) - len(unseen)) / (len(turn.prompt_terms) + 1),
            # What the prompt brings up and the reply dwells on is the turn's subject, in any language.
            "new_subjects": math.log1p(sum(turn.reply_terms.get(term, 0) > 1 for term in unseen)),
            "new_code": len(new_code) / (len(turn.code_terms) + 3),
            "other_language": _differ(self.languages, later.languages),
            "leans_back": follows and turn.leans_back,
            "reply_leans_back": follows and turn.reply_leans_back,
            "error_report": follows and turn.reports_error,
            "opens_task": turn.opens_task,
            "look_up": turn.is_look_up,
            "nothing_shared": not same_topic and not (turn.leans_back or turn.refers_back),
            "follows_on_topic": follows * math.sqrt(same_topic),
            "interrupts": min(later.places) < max(self.places),
            "longer_turns": math.log(max(len(self.places), len(later.places))),
            "same_identifiers": _overlap(self.identifiers, later.identifiers),
            "other_identifiers": _differ(self.identifiers, later.identifiers),
            "same_key_terms": math.sqrt(len(self.key_terms & later.key_terms)) / 2,
            "known_key_terms": len(self.topic.keys() & turn.key_terms) / (len(turn.key_terms) + 1),
            "refers_back": follows and turn.refers_back,
            "asks_afresh": turn.asks_afresh,
            "terse": follows and len(turn.prompt) < _TERSE,
            "many_subjects": math.log1p(len(turn.subjects)) / 2,
            # Talk without code has less to show what it belongs to.
            "one_lacks_code": bool(self.languages) != bool(later.languages),
            "both_lack_code": not self.languages and not later.languages,
            # Someone who uses the chat as a search engine changes the subject often.
            "fresh_starts": (self.fresh_starts + later.fresh_starts) / (len(self.places) + len(later.places)),
        }

    def shared_files(self, later: "Thread") -> float | None:
        """The share of the smaller set of files that the other has too, or None if either thread touches none."""
        if not (self.files and later.files):
            return None
        shared = sum(min(weight, self.files.get(file, 0)) for file, weight in later.files.items())
        return shared / max(1, min(sum(self.files.values()), sum(later.files.values())))

    def _similarity(self, topic: dict[str, float]) -> float:
        few, many = sorted((topic, self.topic), key=len)
        return sum([weight * many[term] for term, weight in few.items() if term in many]) / self.length


def first_threads(turns: Sequence[Signals]) -> list[Thread]:
    """A thread a turn, but small talk goes with the turn that it leads up to or answers."""
    threads: list[Thread] = []
    waiting: frozenset[int] = frozenset()
    for place, turn in enumerate(turns):
        waiting |= {place}
        is_last = place == len(turns) - 1
        if not turn.is_small_talk or (is_last and not threads):
            threads.append(Thread.of(turn, waiting))
        elif threads and (is_last or (len(waiting) == 1 and not turn.greets)):
            threads[-1] = replace(threads[-1], places=threads[-1].places | waiting)
        else:
            continue
        waiting = frozenset()
    return threads


def with_joined(threads: list[Thread], earlier: Thread, later: Thread) -> list[Thread]:
    return [earlier.joined(later) if thread is earlier else thread for thread in threads if thread is not later]


def _overlap(ours: set[str], theirs: set[str]) -> float:
    return math.sqrt(len(ours & theirs) / (1 + math.sqrt(len(ours) * len(theirs))))


def _differ(ours: set[str], theirs: set[str]) -> bool:
    return bool(ours and theirs) and ours.isdisjoint(theirs)
