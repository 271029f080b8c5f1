"""Writes a file's matched ratings into a round. On SQLite annotators wait meanwhile, so rows go in by the thousand."""

import json
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import count, islice

from django.db import connection
from django.db.models import Count, OuterRef, Subquery
from django.utils import timezone

from annotator.imports.matching import Match
from annotator.models import Assignment, Mark, Rating, Round, RoundRater, RoundSession
from ingest.bulk import insert_rows
from ingest.models import Conversation, Session
from ingest.sessions.store import session_for, sessions_for
from workspace.models import Member

_CONVERSATIONS_AT_ONCE = 200


def sessions_of(matches: list[Match]) -> dict[int, Session]:
    """By conversation, the session of its labelled turns. Making them is slow and harmless, so it needs no lock."""
    numbers: dict[Conversation, set[int]] = defaultdict(set)
    for match in matches:
        numbers[match.conversation].update(match.session_turns)
    sessions: dict[int, Session] = {}
    waiting = iter(numbers.items())
    while batch := dict(islice(waiting, _CONVERSATIONS_AT_ONCE)):
        sessions |= sessions_for(batch)
    return sessions


def store_ratings(
    round: Round, matches: list[Match], raters: Mapping[str, Member], sessions: Mapping[int, Session]
) -> None:
    now, items = timezone.now(), _items(round, matches, sessions)
    for name in sorted({match.rated.rater for match in matches}):
        RoundRater.objects.get_or_create(round=round, rater=raters[name], defaults={"finished_at": now})
    work = [(items[match.conversation.pk], raters[match.rated.rater].pk) for match in matches]
    done = Assignment.objects.filter(item__round=round)
    submitted = (Assignment.State.SUBMITTED.value, connection.ops.adapt_datetimefield_value(now))
    lacking = sorted(set(work) - set(done.values_list("item", "rater")))
    insert_rows(Assignment, ("item_id", "rater_id", "state", "submitted_at"), [whose + submitted for whose in lacking])
    assignments = {(item, rater): pk for item, rater, pk in done.values_list("item", "rater", "pk")}
    places = [(assignments[whose], match.turn_id) for whose, match in zip(work, matches, strict=True)]
    _store_answers(round, list(zip(places, matches, strict=True)))
    each = Assignment.objects.filter(item=OuterRef("pk")).values("item").annotate(raters=Count("pk")).values("raters")
    round.items.update(raters_wanted=Subquery(each))


def _store_answers(round: Round, matches: list[tuple[tuple[int, int], Match]]) -> None:
    """Each match comes with its assignment and its turn."""
    rows = Rating.objects.filter(assignment__item__round=round)
    given: dict[tuple[int, int], tuple[frozenset[str], str]] = {}
    for place, match in matches:
        covered, note = given.get(place, (frozenset(), ""))
        given[place] = covered | match.covered, note or match.note
    extended = [rating for rating in rows if (rating.assignment_id, rating.turn_id) in given]
    for rating in extended:
        covered, note = given.pop((rating.assignment_id, rating.turn_id))
        rating.covered_keys = [key for key in round.code_keys if key in covered or key in rating.covered_keys]
        rating.note = rating.note or note
    Rating.objects.bulk_update(extended, ["covered_keys", "note"], batch_size=200)
    listed = cache(lambda covered: json.dumps([key for key in round.code_keys if key in covered]))
    new = [(*place, listed(covered), note) for place, (covered, note) in given.items()]
    insert_rows(Rating, ("assignment_id", "turn_id", "covered_keys", "note"), new)
    ids = {(assignment, turn): pk for assignment, turn, pk in rows.values_list("assignment", "turn", "pk")}
    columns = [field.attname for field in Mark._meta.concrete_fields if field.name not in ("id", "rating")]
    marks = [(ids[at], *(getattr(mark, name) for name in columns)) for at, match in matches for mark in match.marks]
    insert_rows(Mark, ("rating_id", *columns), marks)


def _items(round: Round, matches: list[Match], sessions: Mapping[int, Session]) -> dict[int, int]:
    """Their ids, by conversation. A session grows when a later file labels more of its turns."""
    items = {item.session.conversation_id: item for item in round.items.select_related("session")}
    positions = count(max((item.position for item in items.values()), default=-1) + 1)
    added = []
    for pk, conversation in {match.conversation.pk: match.conversation for match in matches}.items():
        session, item = sessions[pk], items.get(pk)
        if item is None:
            added.append((round.pk, session.pk, next(positions)))
        elif not set(session.turn_numbers) <= set(item.session.turn_numbers):
            numbers = [*session.turn_numbers, *item.session.turn_numbers]
            item.session = session_for(conversation=conversation, turn_numbers=numbers)
            item.save(update_fields=["session"])
    insert_rows(RoundSession, ("round_id", "session_id", "position"), added)
    return dict(round.items.values_list("session__conversation", "pk"))
