"""A round's answers as arrays, for the figures and lists that would otherwise build an object for every rating.

Most turns are answered alike. Each different case is one `TurnState`, so the rules of settlement stay in one place.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import orjson
from django.db.models import Count, Max, Min, Q, QuerySet, Sum, TextField
from django.db.models.functions import Cast

from annotator.labels.blindness import Viewer, require_sight
from annotator.labels.queries import asked_on_turn, is_model_only, submitted, turn_states
from annotator.labels.states import Answer, TurnState
from annotator.models import Assignment, Mark, Rating, Round, RoundSession, TurnComment, Verdict
from smellsort.agreement.ratings import Flags, Hashes, Ints
from workspace.arrays import Joined, columns, numbers_in
from workspace.caching import cached
from workspace.models import Event, Member

# A smaller round is read anew each time.
KEEP_FROM_SESSIONS = 1000


class Given(NamedTuple):
    """What a rater said of a turn. A model's answer `is_set_aside` in a round that people rated too."""

    labels: frozenset[str]
    covered: frozenset[str]
    in_doubt: bool
    seen_discussed: bool
    is_set_aside: bool


@dataclass(frozen=True)
class Answers:
    """The turns that have an answer which counts, in the round's order, and their ratings."""

    # An entry a turn. `pattern` indexes `patterns`, which lists the answers that such a turn has.
    item: Ints
    turn_id: Ints
    conversation: Ints
    pattern: Ints
    patterns: list[tuple[int, ...]]
    # An entry a rating. `turn` indexes the arrays above, and `answer` indexes `given`.
    turn: Ints
    rater: Ints
    answer: Ints
    given: list[Given]

    @property
    def is_first(self) -> Flags:
        return np.diff(self.item, prepend=-1) != 0


class RoundTable:
    def __init__(self, round: Round, viewer: Viewer) -> None:
        require_sight(viewer, round)
        self.round, self.viewer = round, viewer

    @cached_property
    def stamp(self) -> object:
        """It changes whenever an answer that counts does. None for a round too small to keep."""
        round, excluded = self.round, ~Q(excluded_reason="")
        items = round.items.aggregate(
            count=Count("*"),
            first=Min("pk"),
            last=Max("pk"),
            excluded=Sum("pk", filter=excluded),
            sessions=Sum("session"),
        )
        if items["count"] < KEEP_FROM_SESSIONS:
            return None
        # By their range of ids, which spares a join. Another round's rows in it can only renew the stamp early.
        work = Assignment.objects.filter(item__gte=items["first"], item__lte=items["last"], state="submitted")
        imports = Event.objects.filter(project=round.project_id, action="labels.imported")
        return (
            (round.pk, round.created_at, round.code_keys, items, self.is_model_only),
            work.aggregate(count=Count("*"), revisions=Sum("revision")),
            imports.count() if round.is_imported else None,
        )

    @cached_property
    def is_model_only(self) -> bool:
        return is_model_only(self.round)

    @cached_property
    def answers(self) -> Answers:
        # They take megabytes, and change with every submission.
        return cached(self.stamp, lambda: _read(self.round, self.is_model_only), slot=("answers", self.round.pk))

    @property
    def cases(self) -> list[TurnState]:
        """Each stands for all turns that have its answers and its verdict. It has no session, raters or marks."""
        return self._cases[0]

    @property
    def case(self) -> Ints:
        """For each turn, its place in `cases`."""
        return self._cases[1]

    def where(self, holds: Callable[[TurnState], object]) -> Flags:
        return np.array([bool(holds(case)) for case in self.cases], dtype=bool)[self.case]

    def of_items(self, items: QuerySet[RoundSession]) -> Flags:
        return np.isin(self.answers.item, columns(items, "pk")[0])

    def states(self, places: Sequence[int]) -> list[TurnState]:
        """These turns in full. One that has lost its answers since the table was read is left out."""
        wanted = list(zip(self.answers.item[places].tolist(), self.answers.turn_id[places].tolist(), strict=True))
        items = self.round.items.filter(pk__in={item for item, _ in wanted})
        found = {(state.item.pk, state.turn_id): state for state in turn_states(self.round, self.viewer, items=items)}
        return [found[key] for key in wanted if key in found]

    @cached_property
    def _cases(self) -> tuple[list[TurnState], Ints]:
        answers, nobody, session = self.answers, Member(), RoundSession(round=self.round)
        rated = [Answer(nobody, each.labels, each.covered, (), "", each.in_doubt, False) for each in answers.given]
        asked, cases = asked_on_turn(self.round), []
        for pattern in answers.patterns:
            counted = [rated[at] for at in pattern if not answers.given[at].is_set_aside]
            keys, questions = asked([rated[at] for at in pattern])
            cases.append(TurnState(session, 0, 0, keys, counted, (), None, False, questions))
        case, known = answers.pattern.copy(), {}
        for place, (verdict, is_sent_back) in self._decisions():
            if (key := (int(case[place]), verdict, is_sent_back)) not in known:
                known[key] = len(cases)
                cases.append(replace(cases[key[0]], verdict=verdict and _verdict(*verdict), is_sent_back=is_sent_back))
            case[place] = known[key]
        return cases, case

    def _decisions(self) -> Iterator[tuple[int, tuple[Any, bool]]]:
        """The place of each turn that has a verdict or was sent back."""
        standing = Verdict.objects.filter(item__round=self.round, withdrawn_at=None)
        fields = (Cast("code_keys", TextField()), Cast("covered_keys", TextField()), "by_majority")
        verdicts = {row[:2]: row[2:] for row in standing.values_list("item", "turn", *fields)}
        comments = TurnComment.objects.filter(item__round=self.round, awaits_verdict=True)
        sent_back = set(comments.values_list("item", "turn"))
        places = np.flatnonzero(np.isin(self.answers.turn_id, [turn for _, turn in (*verdicts, *sent_back)]))
        keys = zip(self.answers.item[places].tolist(), self.answers.turn_id[places].tolist(), strict=True)
        for place, key in zip(places.tolist(), keys, strict=True):
            yield place, (verdicts.get(key), key in sent_back)


@dataclass(frozen=True)
class Listing:
    """Rows for a paginator, of which only those on its page are loaded."""

    places: Ints
    load: Callable[[list[int]], list[Any]]

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, page: Any) -> list[Any]:
        return self.load(self.places[page].tolist())


def _verdict(code_keys: str, covered_keys: str, by_majority: bool) -> Verdict:
    return Verdict(code_keys=orjson.loads(code_keys), covered_keys=orjson.loads(covered_keys), by_majority=by_majority)


def _read(round: Round, of_models: bool) -> Answers:
    fields = ("pk", "item", "item__position", "item__session__conversation", "rater", "seen_discussed")
    assignments = columns(submitted(round), *fields)
    assignments = assignments[:, np.argsort(assignments[0])]
    ids = assignments[0]
    ratings = Rating.objects.filter(assignment__gte=ids.min(initial=2**62), assignment__lte=ids.max(initial=0))
    rows = columns(ratings, "pk", "assignment", "turn")
    pk, assignment, turn_id = rows[:, np.isin(rows[1], ids)]
    _, item, position, conversation, rater, seen = assignments[:, np.searchsorted(ids, assignment)]
    kind = Member.Kind.MODEL if of_models else Member.Kind.PERSON
    is_aside = ~np.isin(rater, list(round.project.members.filter(kind=kind).values_list("pk", flat=True)))
    said, saying = _said(round, pk)
    kinds, answer = np.unique(saying * 4 + seen * 2 + is_aside, return_inverse=True)
    given = [Given(*said[code // 4], bool(code & 2), bool(code & 1)) for code in map(int, kinds)]

    # A conversation's turns are stored in their order, so their ids give it.
    order = np.lexsort((turn_id, item, position))
    turn = np.cumsum(_opens_turn(item[order], turn_id[order])) - 1
    order = order[(np.bincount(turn, ~is_aside[order]) > 0)[turn]]
    opens = _opens_turn(item[order], turn_id[order])
    first, (pattern, patterns) = order[opens], _patterns(answer[order], np.flatnonzero(opens))
    of_turns = (item[first], turn_id[first], conversation[first], pattern, patterns)
    return Answers(*of_turns, np.cumsum(opens) - 1, rater[order], answer[order], given)


def _opens_turn(item: Ints, turn_id: Ints) -> Flags:
    return (np.diff(item, prepend=-1) != 0) | (np.diff(turn_id, prepend=-1) != 0)


def _said(round: Round, pks: Ints) -> tuple[list[tuple[frozenset[str], frozenset[str], bool]], Ints]:
    """The different labels, coverings and doubts, and which of them each of these ratings has."""
    usual, span = json.dumps(asked_on_turn(round)([])[0]), (pks.min(initial=2**62), pks.max(initial=0))
    # Compared as text, which spares the database from parsing each.
    ratings = Rating.objects.filter(pk__range=span).annotate(covered=Cast("covered_keys", TextField()))
    unusual = ratings.filter(Q(in_doubt=True) | ~Q(covered=usual)).values_list("covered", "in_doubt")
    remarks = {(covered, doubt): numbers_in(ids) for covered, doubt, ids in unusual.annotate(ids=Joined("pk"))}
    marks = Mark.objects.filter(rating__gte=span[0], rating__lte=span[1]).exclude(code_key="").values_list("code_key")
    labels = {key: numbers_in(ids) for key, ids in marks.annotate(ids=Joined("rating"))}

    groups = [*remarks.values(), *labels.values()]
    sums = np.zeros(len(pks), dtype=np.uint64)
    for token, ids in zip(_tokens(len(groups)), groups, strict=True):
        sums[np.isin(pks, ids)] += token
    _, examples, saying = np.unique(sums, return_index=True, return_inverse=True)
    given = [np.isin(pks[examples], ids) for ids in labels.values()]
    remarked = [np.isin(pks[examples], ids) for ids in remarks.values()]
    said = []
    for at in range(len(examples)):
        keys = frozenset(compress(labels, (flags[at] for flags in given)))
        covered, doubt = next(compress(remarks, (flags[at] for flags in remarked)), (usual, False))
        said.append((keys, keys.union(orjson.loads(covered)), doubt))
    return said, saying


def _tokens(count: int) -> Hashes:
    """Random 64-bit numbers, whose sums tell one selection of them from another."""
    return np.random.default_rng(0).integers(2**64, size=count, dtype=np.uint64)


def _patterns(answer: Ints, starts: Ints) -> tuple[Ints, list[tuple[int, ...]]]:
    if not len(starts):
        return starts, []
    tokens = _tokens(answer.max() + 1)
    _, examples, pattern = np.unique(np.add.reduceat(tokens[answer], starts), return_index=True, return_inverse=True)
    ends = np.append(starts[1:], len(answer))
    return pattern, [tuple(answer[starts[at] : ends[at]].tolist()) for at in examples]
