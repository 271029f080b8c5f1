from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby

from django.db import transaction
from django.db.models import Count, OuterRef, Subquery
from django.utils import timezone

from annotator.imports.matching import Match, match_turns
from annotator.imports.table import LabelFile, Rated, read_labels
from annotator.models import Assignment, Mark, Rating, Round, RoundRater, RoundSession
from annotator.rounds.locks import hold_round
from ingest.models import Session
from ingest.sessions.store import session_for
from smellsort.encoding import storable
from smellsort.errors import InputError, RefusedError
from smellsort.plurals import counted
from smellsort.readers.records import Skip
from smellsort.tables.reading import TableSource
from taxonomy.models import TaxonomyVersion
from taxonomy.versions.actions import ensure_current_version
from taxonomy.versions.queries import codebook_of
from workspace.audit.actions import record
from workspace.models import Member, Project
from workspace.names import checked_name
from workspace.projects.actions import rater_named


@dataclass(frozen=True)
class LabelImport:
    """`imported` and `duplicates` count ratings: one rater's answer on one turn."""

    round: Round
    imported: int
    duplicates: int
    marks: int
    unlocated_quotes: int
    first_turn_marks: int
    annotators: list[str]
    skipped: list[Skip]

    @property
    def warnings(self) -> list[str]:
        counts = {
            "Quotes that are not in their turn ({:,}) are stored without offsets.": self.unlocated_quotes,
            "Marks on turn 1 with a code that needs an earlier turn ({:,}) are stored as given.": self.first_turn_marks,
        }
        return [f"{text.format(n)} If they are many, check the turn numbers." for text, n in counts.items() if n]


def import_labels(
    *,
    project: Project,
    actor: Member | None,
    source: TableSource,
    round_name: str,
    kind: Member.Kind = Member.Kind.PERSON,
    file_name: str = "",
    instructions: str = "",
    mapping: Mapping[str, str] | None = None,
) -> LabelImport:
    """Stores the file's ratings in one transaction. An imported round can be added to, but no rating is replaced."""
    round_name = checked_name(round_name, "round")
    existing = _imported_round(project, round_name)
    version = (existing and existing.version) or ensure_current_version(project=project)
    book = codebook_of(version)
    file = read_labels(source, book, name=file_name, mapping=mapping)
    matches = list(match_turns(file, project, book))
    if not matches:
        causes = [f"Line {line}: {why}" for line, why in sorted(file.problems.items())]
        raise InputError(f"{file.name} has no usable row of labels. {' '.join(causes[:1])}".strip())
    names = sorted({match.rated.rater for match in matches})
    sessions = _sessions(matches)
    with transaction.atomic():
        Project.objects.select_for_update(no_key=True).get(pk=project.pk)
        round = _imported_round(project, round_name) or _new_round(project, round_name, version)
        _add_instructions(round, storable(instructions).strip())
        raters = {name: rater_named(project=project, name=name, kind=kind) for name in names}
        new = _without_stored(round, matches, file)
        _store(round, new, raters, _items(round, new, sessions))
        if new:
            summary = f"Imported {counted(len(new), 'rating')} from {file.name} into “{round.name}”"
            record(project=project, actor=actor, action="labels.imported", summary=summary)
    marks = [mark for match in new for mark in match.marks]
    on_first_turns = (mark for match in new if match.has_nothing_earlier for mark in match.marks)
    return LabelImport(
        round,
        imported=len(new),
        duplicates=len(file.ratings) - len(new),
        marks=len(marks),
        unlocated_quotes=sum(1 for mark in marks if mark.quote and mark.quote_start is None),
        first_turn_marks=sum(book[mark.code_key].needs_earlier_turn for mark in on_first_turns),
        annotators=names,
        skipped=[Skip(f"line {line}", reason, file.name) for line, reason in sorted(file.problems.items())],
    )


def _imported_round(project: Project, name: str) -> Round | None:
    round = project.rounds.filter(name=name).first()
    if round and not round.is_imported:
        raise RefusedError(f"“{name}” is a round that is labelled in the app. Import under another name.")
    return round


def _new_round(project: Project, name: str, version: TaxonomyVersion) -> Round:
    keys = [code.key for code in codebook_of(version).labels]
    return project.rounds.create(
        name=name, version=version, code_keys=keys, is_imported=True, raters_per_session=None, closed_at=timezone.now()
    )


def _add_instructions(round: Round, instructions: str) -> None:
    """Each file of a round may come from another model, with a prompt of its own."""
    if instructions not in round.instructions:
        round.instructions = f"{round.instructions}\n\n{instructions}".strip()
        round.save(update_fields=["instructions"])


def _without_stored(round: Round, matches: list[Match], file: LabelFile) -> list[Match]:
    locked = set(hold_round(round.pk).items.exclude(locked_at=None).values_list("session__conversation", flat=True))
    stored: dict[Rated, set[str]] = defaultdict(set)
    rows = Rating.objects.filter(assignment__item__round=round).values_list(
        "turn__conversation__key", "turn__number", "assignment__rater__name", "marks__code_key"
    )
    for conversation, turn, rater, key in rows:
        stored[Rated(conversation, turn, rater)].update([key] if key else [])
    new = []
    for match in matches:
        if match.rated in stored:
            if stored[match.rated] != {mark.code_key for mark in match.marks}:
                reason = "The round has other labels by this rater on this turn, and keeps them. Import as a new round."
                file.skip(match.rated, reason)
        elif match.conversation.pk in locked:
            file.skip(match.rated, "Adjudication has locked this conversation. Import as a new round.")
        else:
            new.append(match)
    return new


def _store(round: Round, matches: list[Match], raters: Mapping[str, Member], items: Mapping[int, RoundSession]) -> None:
    now = timezone.now()
    for name in {match.rated.rater for match in matches}:
        RoundRater.objects.get_or_create(round=round, rater=raters[name], defaults={"finished_at": now})
    work = [(items[match.conversation.pk].pk, raters[match.rated.rater].pk) for match in matches]
    done = Assignment.objects.filter(item__round=round)
    Assignment.objects.bulk_create(
        Assignment(item_id=item, rater_id=rater, state=Assignment.State.SUBMITTED, submitted_at=now)
        for item, rater in sorted(set(work) - set(done.values_list("item", "rater")))
    )
    assignments = {(item, rater): pk for item, rater, pk in done.values_list("item", "rater", "pk")}
    ratings = Rating.objects.bulk_create(
        (
            Rating(
                assignment_id=assignments[whose], turn_id=match.turn_id, covered_keys=round.code_keys, note=match.note
            )
            for whose, match in zip(work, matches, strict=True)
        ),
        batch_size=1000,
    )
    for rating, match in zip(ratings, matches, strict=True):
        for mark in match.marks:
            mark.rating = rating
    Mark.objects.bulk_create((mark for match in matches for mark in match.marks), batch_size=1000)
    each = Assignment.objects.filter(item=OuterRef("pk")).values("item").annotate(raters=Count("pk")).values("raters")
    round.items.update(raters_wanted=Subquery(each))


def _sessions(matches: list[Match]) -> dict[int, Session]:
    """By conversation, the session of its labelled turns. Making them is slow and harmless, so it needs no lock."""
    return {
        conversation.pk: session_for(conversation=conversation, turn_numbers=(match.rated.turn for match in group))
        for conversation, group in groupby(matches, key=lambda match: match.conversation)
    }


def _items(round: Round, matches: list[Match], sessions: Mapping[int, Session]) -> dict[int, RoundSession]:
    """By conversation. A session grows when a later file labels more of its turns."""
    items = {item.session.conversation_id: item for item in round.items.select_related("session")}
    added = []
    for conversation in dict.fromkeys(match.conversation for match in matches):
        session, item = sessions[conversation.pk], items.get(conversation.pk)
        if item is None:
            items[conversation.pk] = RoundSession(round=round, session=session, position=len(items) + 1)
            added.append(items[conversation.pk])
        elif not set(session.turn_numbers) <= set(item.session.turn_numbers):
            numbers = [*session.turn_numbers, *item.session.turn_numbers]
            item.session = session_for(conversation=conversation, turn_numbers=numbers)
            item.save(update_fields=["session"])
    RoundSession.objects.bulk_create(added, batch_size=1000)
    return items
