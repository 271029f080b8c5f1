"""Answers the pages of conversations and codes, which lie in earlier apps."""

from collections.abc import Iterator

from django.db.models import F
from django.dispatch import receiver

from annotator.explore.queries import visible_notes
from annotator.labels.blindness import Viewer, has_yet_to_rate, hidden_notice, hidden_until, labelling_rounds, may_read
from annotator.labels.listing import page_of_turns, turns_with_code
from annotator.labels.queries import code_names, turn_states, visible_marks
from annotator.labels.states import TurnState
from annotator.models import Round, TurnNote
from ingest.explore.annotations import Annotation, Annotations, CodeFilter, annotations_requested, code_filter_requested
from ingest.models import Conversation
from smellsort.codebook.lineage import State
from smellsort.errors import InputError
from taxonomy.models import TaxonomyVersion
from taxonomy.versions.losses import CodeUse, code_use_requested
from taxonomy.versions.queries import current_version
from workspace.models import Member
from workspace.web.navigation import project_url


@receiver(annotations_requested)
def labels_and_notes(member: Member, conversation: Conversation, **_: object) -> Annotations:
    rounds = labelling_rounds(member.project).filter(items__session__conversation=conversation).distinct()
    found = Annotations(hidden=[hidden_notice(member, rounds)])
    for round in rounds:
        found.items += (_labels if may_read(member, round) else _own_labels)(member, round, conversation)
    found.items += (_note(member, note) for note in visible_notes(member, conversation))
    if has_yet_to_rate(member, conversation):
        found.hidden.append(f"Other experts' notes and detectors' findings are hidden from you{hidden_until(member)}.")
    return found


def _labels(member: Member, round: Round, conversation: Conversation) -> Iterator[Annotation]:
    names = code_names(round)
    for state in turn_states(round, member, items=round.items.filter(session__conversation=conversation)):
        url = project_url("adjudication-turn", member.project, state.item.pk, state.number)
        given = [key for key, outcome in state.states.items() if outcome in (State.PRESENT, State.UNRESOLVED)]
        for key in given:
            marks = [(answer.rater, mark) for answer in state.answers for mark in answer.marks if mark.code_key == key]
            remarks = [(rater.name, mark.note) for rater, mark in marks if mark.note]
            evidence = list({(mark.quote, mark.step): mark for _, mark in marks}.values())
            yield Annotation(
                state.number, "label", names[key], round.name, key, _status(state, key), url, remarks, evidence
            )
        if not given:
            yield Annotation(state.number, "label", "No code", round.name, status=state.settlement.label, url=url)


def _status(state: TurnState, key: str) -> str:
    votes = "{} of {} raters".format(*state.votes(key))
    how = "disputed" if state.states[key] is State.UNRESOLVED else "decided" if state.verdict else ""
    return ", ".join(filter(None, ["on the whole session" if key in state.session_keys else "", votes, how]))


def _own_labels(member: Member, round: Round, conversation: Conversation) -> Iterator[Annotation]:
    names = code_names(round)
    marks = visible_marks(member.project, member).filter(
        rating__assignment__item__round=round, rating__turn__conversation=conversation, code_key__gt=""
    )
    for mark in marks.annotate(number=F("rating__turn__number")).order_by("pk"):
        key, remarks = mark.code_key, [("", mark.note)] if mark.note else []
        yield Annotation(mark.number, "label", names[key], round.name, key, "your own", "", remarks, [mark])


def _note(member: Member, note: TurnNote) -> Annotation:
    """It names no author, since its card has none."""
    card = note.card
    return Annotation(
        note.turn.number,
        "note",
        "Yours" if note.author_id == member.pk else "Another expert's",
        f"Card {card.number} of {card.deck}" if card else "",
        url=project_url("card", member.project, card.deck_id, card.number) if card else "",
        remarks=[("", note.text)],
        evidence=[note],
        note_id=note.pk,
    )


@receiver(code_filter_requested)
def conversations_with_code(member: Member, key: str, **_: object) -> CodeFilter:
    rounds = labelling_rounds(member.project)
    version = current_version(member.project) if key or rounds.exists() else None
    codes = version.codes.values_list("key", "name", "codable") if version else ()
    names = {code: name if is_label else f"{name}: any code" for code, name, is_label in codes}
    if not key:
        return CodeFilter(names, None, "")
    if version is None or key not in names:
        raise InputError(f"The current taxonomy has no code “{key[:80]}”.")
    conversations = {turn.conversation for turn in turns_with_code(version, key, member)}
    return CodeFilter(names, conversations, hidden_notice(member, rounds))


@receiver(code_use_requested)
def use_of_code(version: TaxonomyVersion, key: str, viewer: Viewer, page: str, **_: object) -> CodeUse:
    hidden = hidden_notice(viewer, labelling_rounds(version.project)) if viewer else ""
    return CodeUse(page_of_turns(turns_with_code(version, key, viewer), page), hidden)
