"""Matching a file's ratings to the project's turns. This only reads, so it runs before the transaction."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from annotator.evidence import quote_fields
from annotator.imports.table import Finding, LabelFile, Rated
from annotator.models import Mark
from ingest.models import Conversation, Source, Turn
from smellsort.agreement.sheets import cell_text
from smellsort.codebook import Codebook
from smellsort.errors import InputError
from smellsort.evidence import stands_alone
from smellsort.plurals import counted
from smellsort.tables.rows import whole_number
from workspace.models import Project

_CONVERSATIONS_AT_ONCE = 200
# A spreadsheet cuts long texts short, so only their openings are compared.
_OPENING = 2000

Turns = dict[int, Turn]


@dataclass(frozen=True, slots=True)
class Match:
    """A session's rating lies on one of its turns. `session_turns` are those that it brings into the round."""

    rated: Rated
    conversation: Conversation
    turn_id: int
    session_turns: Sequence[int]
    marks: list[Mark]
    covered: frozenset[str]
    note: str  # On a turn that was found clean.
    has_nothing_earlier: bool


@dataclass(frozen=True)
class Matcher:
    """`anchors` gives, for each conversation that the round has already, the turn that holds its session's answers."""

    file: LabelFile
    project: Project
    book: Codebook
    ids_of: Source | None
    source_turns: bool
    anchors: Mapping[int, int]

    def matches(self) -> list[Match]:
        """In the order of the conversations' ids, so that the order of the rows does not matter."""
        by_id: dict[str, list[Rated]] = defaultdict(list)
        for rated in sorted(self.file.ratings, key=lambda r: (r.conversation, r.turn is None, r.turn or 0, r.rater)):
            by_id[rated.conversation].append(rated)
        matches: list[Match] = []
        from_zero = 0
        for key, conversation, turns in self._chats(by_id):
            numbering = self._numbering(key, conversation, turns)
            from_zero += 0 not in numbering and any(rated.turn == 0 for rated in by_id[key])
            matches += self._of_chat(by_id[key], conversation, turns, numbering)
        # Skipping only turn 0 would put every other label on the wrong turn.
        if not self.source_turns and 2 * from_zero > len(by_id):
            raise InputError(
                f"{self.file.name} counts turns from 0, and Smellsort counts them from 1. Add 1 to each or, if these "
                "are the numbers of the chats' own table, say so (--source-turns)."
            )
        return matches

    def _chats(self, by_id: Mapping[str, list[Rated]]) -> Iterator[tuple[str, Conversation, Turns]]:
        chats = self.project.conversations.latest_readings().select_related("source")
        # A file that names a renamed chat uses Smellsort's own ids.
        renamed = chats.filter(original_key__isnull=False).values_list("key", flat=True)
        uses_our_ids, keys, shared = not by_id.keys().isdisjoint(renamed), list(by_id), []
        chats = chats.brought_by(self.ids_of.pk) if self.ids_of else chats
        for start in range(0, len(keys), _CONVERSATIONS_AT_ONCE):
            batch = keys[start : start + _CONVERSATIONS_AT_ONCE]
            families = chats.with_ids(batch)
            turns: dict[int, Turns] = defaultdict(dict)
            wanted = [chat for family in families.values() for chat in family]
            for turn in Turn.objects.filter(conversation__in=wanted).select_related("added_by"):
                turns[turn.conversation_id][turn.number] = turn
            for key in batch:
                family = families.get(key, [])
                family = [chat for chat in family if chat.key == key] if uses_our_ids else family
                fitting = self._fitting(key, family, turns)
                is_told = self.ids_of or key in self.file.texts
                if len(fitting) == 1 and (is_told or fitting[0].key == key):
                    yield key, fitting[0], turns[fitting[0].pk]
                elif fitting:
                    shared.append(key)
                else:
                    lack = "has other prompts under the id" if family else "has no conversation"
                    for rated in by_id[key]:
                        self.file.skip(rated, f"The project {lack} “{key[:80]}”. Import the chats first.")
        if shared:
            raise InputError(
                f"{self.file.name} uses {counted(len(shared), 'id')} that several chats came with, such as "
                f"“{min(shared)[:80]}”. Name the source whose ids it means (--source NAME)."
            )

    def _fitting(self, key: str, family: list[Conversation], turns: Mapping[int, Turns]) -> list[Conversation]:
        """The chats with the id that are most like the file's own texts, if it has any."""
        rows = self.file.texts.get(key)
        if not rows or any(chat.source.withdrawn_at for chat in family):
            return family

        def likeness(chat: Conversation) -> tuple[int, int]:
            said = {(_opening(turn.prompt), _opening(turn.reply)) for turn in turns[chat.pk].values()}
            prompts = {prompt for prompt, _ in said}
            given = [(_opening(prompt), _opening(reply)) for _, prompt, reply in rows]
            return sum(prompt in prompts for prompt, _ in given), sum(pair in said for pair in given)

        scores = [likeness(chat) for chat in family]
        best = [chat for chat, score in zip(family, scores, strict=True) if score == max(scores) and score[0]]
        # Rows that fit the best chat only in part may be those of several chats with this id.
        is_mixed = sum(bool(score[0]) for score in scores) > 1 and max(scores)[0] < len(rows)
        return family if is_mixed else best

    def _numbering(self, key: str, conversation: Conversation, turns: Turns) -> dict[int, int]:
        """From the file's numbers to the turns'. A file that holds the prompts shows whose numbers it uses."""
        ours = {number: number for number in turns}
        theirs = {int(number): turn for number, turn in conversation.source_turns.items() if turn in turns}
        rows = [(number, prompt) for number, prompt, _ in self.file.texts.get(key, ()) if number is not None]

        def hits(numbering: dict[int, int]) -> int:
            return sum(n in numbering and _opening(turns[numbering[n]].prompt) == _opening(text) for n, text in rows)

        return theirs if self.source_turns or hits(theirs) > hits(ours) else ours

    def _misplaced(self, key: str, turns: Turns, numbering: dict[int, int]) -> set[int | None]:
        """The file's numbers whose rows hold the prompt of another turn."""
        rows = [(n, _opening(prompt)) for n, prompt, _ in self.file.texts.get(key, ()) if n in numbering]
        prompts = {number: _opening(turn.prompt) for number, turn in turns.items()} if rows else {}
        return {n for n, prompt in rows if prompt != prompts[numbering[n]] and prompt in prompts.values()}

    def _of_chat(
        self, ratings: list[Rated], conversation: Conversation, turns: Turns, numbering: dict[int, int]
    ) -> Iterator[Match]:
        labelled = [numbering[rated.turn] for rated in ratings if rated.turn in numbering]
        anchor = self.anchors.get(conversation.pk) or min(labelled, default=1)
        misplaced = self._misplaced(ratings[0].conversation, turns, numbering)
        for rated in ratings:
            if rated.turn in misplaced:
                self.file.skip(rated, f"The row has the prompt of another turn than {rated.turn}. Check its number.")
            elif rated.turn is None:
                brought = [anchor] if labelled or conversation.pk in self.anchors else list(turns)
                yield self._match(rated, conversation, turns[anchor], brought, turns, numbering)
            elif rated.turn in numbering:
                turn = turns[numbering[rated.turn]]
                yield self._match(rated, conversation, turn, [turn.number], turns, numbering)
            elif not self.source_turns:
                self.file.skip(rated, f"The conversation has no turn {rated.turn}: its turns are 1 to {len(turns)}.")
            elif numbering:
                self.file.skip(rated, f"No turn of the conversation had the number {rated.turn} in its source.")
            else:
                self.file.skip(rated, "The chat has no source numbers. Import its table with the order column.")

    def _match(
        self,
        rated: Rated,
        conversation: Conversation,
        turn: Turn,
        brought: Sequence[int],
        turns: Turns,
        numbering: dict[int, int],
    ) -> Match:
        rating = self.file.ratings[rated]
        is_erased = any(source and source.withdrawn_at for source in (conversation.source, turn.added_by))
        findings = {each._replace(where=""): each for each in rating.findings}.values()
        marks = [
            self._mark(each._replace(quote="") if is_erased else each, turn, turns, numbering) for each in findings
        ]
        is_alone = turn.number == 1 and stands_alone(turn.as_chat(), conversation.system)
        note = "\n".join(dict.fromkeys(rating.notes))
        return Match(rated, conversation, turn.pk, brought, marks, frozenset(rating.covered or ()), note, is_alone)

    def _mark(self, finding: Finding, turn: Turn, turns: Turns, numbering: dict[int, int]) -> Mark:
        given = whole_number(finding.earlier_turn)
        earlier = turns[numbering[given]] if given in numbering and numbering[given] < turn.number else None
        if finding.earlier_turn and not earlier:
            problem = f"“{finding.earlier_turn[:40]}” is not a turn before turn {turn.number}."
            self.file.report(finding.where, f"{problem} The label is stored without it.")
        likely_side = "prompt" if self.book[finding.code_key].applies_to == "prompt" else "reply"
        quote = quote_fields(turn, finding.quote, likely_side) or quote_fields(turn, finding.quote)
        return Mark(
            code_key=finding.code_key,
            note=finding.note,
            earlier_turn_id=earlier.pk if earlier else None,
            **quote or {"quote": finding.quote.strip()},
        )


def _opening(text: str) -> str:
    return "".join(cell_text(text[: 2 * _OPENING]).split())[:_OPENING]
