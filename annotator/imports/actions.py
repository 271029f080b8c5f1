from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from django.db import transaction
from django.utils import timezone

from annotator.imports.judged import implied_codes, judged_keys, overruling_cautions, refuse_unjudged, settle_coverage
from annotator.imports.layout import header_hints
from annotator.imports.matching import Match, Matcher
from annotator.imports.storing import sessions_of, store_ratings
from annotator.imports.table import Blank, LabelFile, read_labels
from annotator.imports.translation import Translator
from annotator.models import Rating, Round
from annotator.rounds.locks import hold_round
from ingest.models import Source
from smellsort.agreement.sheets import Sheet, file_sheet
from smellsort.codebook import Codebook, builtin_codebook
from smellsort.codebook.questions import session_codes
from smellsort.encoding import storable
from smellsort.errors import InputError, RefusedError
from smellsort.plurals import counted
from smellsort.readers.records import Skip
from smellsort.tables.reading import TableSource
from taxonomy.models import TaxonomyVersion
from taxonomy.versions.actions import ensure_current_version
from taxonomy.versions.queries import codebook_of, current_version
from workspace.audit.actions import record
from workspace.models import Member, Project
from workspace.names import checked_name
from workspace.projects.actions import check_rater_names, rater_named


class NoLabelsError(InputError):
    """A file has no usable row. Mapping its `unknown_labels` may give it some."""

    def __init__(self, message: str, unknown_labels: Mapping[str, int]) -> None:
        super().__init__(message)
        self.unknown_labels = dict(unknown_labels)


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
    cautions: list[str]
    is_preview: bool
    unknown_labels: dict[str, int]
    judged: list[str]

    @property
    def warnings(self) -> list[str]:
        counts = {
            "Quotes that are not in their turn ({:,}) are stored without offsets.": self.unlocated_quotes,
            "Marks on turn 1 with a code that needs an earlier turn ({:,}) are stored as given.": self.first_turn_marks,
        }
        slips = [f"{text.format(n)} If they are many, check the turn numbers." for text, n in counts.items() if n]
        return [*self.cautions, *slips]


def import_labels(
    *,
    project: Project,
    actor: Member | None,
    source: TableSource | Sheet,
    round_name: str,
    kind: Member.Kind = Member.Kind.PERSON,
    file_name: str = "",
    instructions: str = "",
    mapping: Mapping[str, str] | None = None,
    codes: Sequence[str] = (),
    ids_of: Source | None = None,
    annotator: str = "",
    source_turns: bool = False,
    label_map: Mapping[str, str] | None = None,
    blank: str = Blank.REPORT,
    preview: bool = False,
) -> LabelImport:
    """Stores the file's ratings in one transaction. An imported round can be added to, but no rating is replaced.

    `codes` are the codes or categories that the file judged, and `ids_of` is the source whose ids it uses.
    `annotator` is the rater of a file that names none. `label_map` takes its labels to ours, or to nothing.
    """
    round_name = checked_name(round_name, "round")
    existing = _imported_round(project, round_name)
    version = (existing and existing.version) or current_version(project)
    book, mapping = target_codebook(project, round_name), mapping or {}
    sheet = source if isinstance(source, Sheet) else file_sheet(source, header_hints(mapping), name=file_name)
    translator = Translator(book, label_map or {})
    file = read_labels(sheet, translator, mapping=mapping, annotator=annotator.strip(), blank=blank)
    codes = codes or implied_codes(file, book)
    judged = judged_keys(book, codes) if codes or not existing else existing.code_keys
    refuse_unjudged(file, judged)
    settle_coverage(file, book, judged)
    matches = Matcher(file, project, book, ids_of, source_turns, _anchors(existing)).matches()
    if not matches:
        causes = [f"{skip.where.capitalize()}: {skip.reason}" for skip in file.skipped]
        raise NoLabelsError(f"{file.name} has no usable row of labels. {' '.join(causes[:1])}".strip(), file.unknown)
    names = sorted({match.rated.rater for match in matches})
    check_rater_names(project, names)
    cautions = [] if codes or existing else overruling_cautions(project, actor, matches, judged)
    sessions = {} if preview else sessions_of(matches)
    with transaction.atomic():
        Project.objects.select_for_update(no_key=True).get(pk=project.pk)
        version = version or ensure_current_version(project=project)
        round = _imported_round(project, round_name) or _new_round(project, round_name, version)
        asked = {key for key in judged if book.unit_of(key) == "turn"}.union(*{each.covered for each in matches})
        round.ask_about(book, asked.union(round.code_keys))
        round.save(update_fields=["code_keys", "question_specs"])
        _add_instructions(round, storable(instructions).strip())
        raters = {name: rater_named(project=project, name=name, kind=kind) for name in names}
        new = _without_stored(round, matches, file)
        if preview:
            transaction.set_rollback(True)
        elif new:
            store_ratings(round, new, raters, sessions)
            summary = f"Imported {counted(len(new), 'rating')} from {file.name} into “{round.name}”"
            record(project=project, actor=actor, action="labels.imported", summary=summary)
    if members := [name for name, rater in raters.items() if rater.user_id]:
        cautions.append(f"These raters have the names of members, and count as them: {', '.join(members)}.")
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
        skipped=file.skipped,
        cautions=cautions,
        is_preview=preview,
        unknown_labels=dict(file.unknown.most_common()),
        judged=[code.key for code in book.labels if code.key in asked],
    )


def target_codebook(project: Project, round_name: str) -> Codebook:
    """That of the imported round with this name, or else the one that a new round would get."""
    existing = _imported_round(project, round_name.strip())
    version = (existing and existing.version) or current_version(project)
    return codebook_of(version) if version else builtin_codebook()


def _anchors(round: Round | None) -> dict[int, int]:
    """By conversation, the turn that holds its session's answers: the first, unless the session has grown since."""
    if round is None:
        return {}
    anchors = {
        pk: min(turns) for pk, turns in round.items.values_list("session__conversation", "session__turn_numbers")
    }
    if of_session := session_codes(round.questions):
        rows = Rating.objects.filter(assignment__item__round=round)
        for pk, number, covered in rows.values_list("turn__conversation", "turn__number", "covered_keys").iterator():
            if of_session.intersection(covered):
                anchors[pk] = number
    return anchors


def _imported_round(project: Project, name: str) -> Round | None:
    round = project.rounds.filter(name=name).first()
    if round and not round.is_imported:
        raise RefusedError(f"“{name}” is a round that is labelled in the app. Import under another name.")
    return round


def _new_round(project: Project, name: str, version: TaxonomyVersion) -> Round:
    return project.rounds.create(
        name=name, version=version, is_imported=True, raters_per_session=None, closed_at=timezone.now()
    )


def _add_instructions(round: Round, instructions: str) -> None:
    """Each file of a round may come from another model, with a prompt of its own."""
    if instructions not in round.instructions:
        round.instructions = f"{round.instructions}\n\n{instructions}".strip()
        round.save(update_fields=["instructions"])


def _without_stored(round: Round, matches: list[Match], file: LabelFile) -> list[Match]:
    """What each match adds. A stored rating may gain codes that it did not judge, but changes on none that it did."""
    locked = set(hold_round(round.pk).items.exclude(locked_at=None).values_list("session__conversation", flat=True))
    stored: dict[tuple[int, str], dict[str, bool]] = defaultdict(dict)
    rows = Rating.objects.filter(assignment__item__round=round)
    for turn, rater, covered in rows.values_list("turn", "assignment__rater__name", "covered_keys"):
        stored[turn, rater] = dict.fromkeys(covered, False)
    for turn, rater, key in rows.filter(marks__code_key__gt="").values_list(
        "turn", "assignment__rater__name", "marks__code_key"
    ):
        stored[turn, rater][key] = True
    new, places = [], Counter((match.turn_id, match.rated.rater) for match in matches)
    for match in matches:
        # Most often there is nothing to compare it with, and everyone's writes wait for this loop.
        place = match.turn_id, match.rated.rater
        if match.covered and places[place] == 1 and place not in stored and match.conversation.pk not in locked:
            new.append(
                match if all(mark.code_key in match.covered for mark in match.marks) else _on(match, match.covered)
            )
            continue
        known, keys = stored[place], {mark.code_key for mark in match.marks}
        added = match.covered.difference(known)
        if any(known[key] != (key in keys) for key in match.covered - added):
            reason = "The round has other labels by this rater on this turn, and keeps them. Import as a new round."
            file.skip(match.rated, reason)
        elif added and match.conversation.pk in locked:
            file.skip(match.rated, "Adjudication has locked this conversation. Import as a new round.")
        elif added:
            known |= {key: key in keys for key in added}
            new.append(_on(match, added))
    return new


def _on(match: Match, keys: frozenset[str]) -> Match:
    return replace(match, covered=keys, marks=[mark for mark in match.marks if mark.code_key in keys])
