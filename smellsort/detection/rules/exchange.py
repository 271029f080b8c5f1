"""A turn as the rules read it. Each view of it is worked out once, when a rule first asks."""

import math
import re
from dataclasses import replace
from functools import cached_property

from smellsort.chat import Edit, Session, Turn
from smellsort.code_blocks import CodeBlock, code_blocks, prose
from smellsort.course import Action, actions, file_name
from smellsort.detection.protocol import Finding
from smellsort.detection.rules import cues
from smellsort.detection.rules.instructions import Instruction, update_instructions
from smellsort.detection.rules.listing import Listing, statement_of
from smellsort.detection.rules.wording import letters, own_words, plain, terms
from smellsort.languages import tag_language
from smellsort.unfenced import code_lines, unfenced_code

_MAY_DEFINE = re.compile(
    r"^[ \t]*+(?:(?:[\w<>\[\],*&:?]++ ++|\([^()\n]*+\) ){1,6}[*&]?(?:\w++(?:::|[.:]))?(\w++)(?: ?[(<:{]| ex| im|$)"
    r"|(\w++)\(.*\{$|(?:\w++ ){0,2}(\w++) (?:=|<-) (?:async|function|\(|\w++ =>))",
    re.MULTILINE,
)
_OUTPUT_TAGS = frozenset({"text", "plaintext", "output", "log", "markdown", "md", "csv"})
# A request stands before or after what was pasted.
_REQUEST_END = 500
_REPLY_END = 300
_CURT = 40
_STRAIGHT_QUOTES = str.maketrans("“”‘’", "\"\"''")


class Exchange:
    def __init__(self, turn: Turn, previous: "Exchange | None") -> None:
        self.turn = turn
        self.number = turn.number
        self.instructions: tuple[Instruction, ...] = update_instructions(
            previous.instructions if previous else (), turn, self.request
        )

    @cached_property
    def request(self) -> str:
        """The user's own words, in lower case, without what they pasted."""
        words = "\n".join(filter(None, self._own_lines))
        if len(words) > 2 * _REQUEST_END:
            words = f"{words[:_REQUEST_END]}\n{words[-_REQUEST_END:]}"
        return plain(words).strip()

    @cached_property
    def request_length(self) -> int:
        return letters(self.request)

    @cached_property
    def pasted(self) -> frozenset[str]:
        return frozenset(map(statement_of, self.turn.prompt.translate(_STRAIGHT_QUOTES).split("\n"))) - {""}

    @cached_property
    def pastes_code(self) -> bool:
        return "```" in self.turn.prompt or code_lines(self.turn.prompt[:4000]) >= 3

    @cached_property
    def error(self) -> str:
        """The last line of an error message that was pasted."""
        text = plain(self.turn.prompt[-1500:]) if "```" in self.turn.prompt else self.request
        starts = [found.start() for found in cues.ERROR_OUTPUT.finditer(text)]
        return text[text.rfind("\n", 0, starts[-1]) + 1 :].partition("\n")[0] if starts else ""

    @cached_property
    def is_curt(self) -> bool:
        """A few words, with no error message among them."""
        return letters(self.turn.prompt.strip()[: _CURT + 1]) <= _CURT and not self.error

    @cached_property
    def reports_failure(self) -> bool:
        """Users paste errors in any shape, but a reply starts by naming one in few ways."""
        return bool(self.error or cues.FAILURE.search(self.request) or cues.NAMES_ERROR.search(self.opening[:80]))

    @cached_property
    def explanation(self) -> str:
        """The reply without its code."""
        return prose(self.turn.reply).strip()

    @cached_property
    def opening(self) -> str:
        return plain(self.explanation[: _REPLY_END // 3 if self.is_spaceless else _REPLY_END])

    @cached_property
    def closing(self) -> str:
        return plain(self.explanation[-_REPLY_END:])

    @cached_property
    def is_spaceless(self) -> bool:
        """Whether the reply is in Chinese or Japanese."""
        start = self.explanation[:_REPLY_END]
        return letters(start) > 1.5 * len(start)

    @cached_property
    def listings(self) -> list[Listing]:
        found = [Listing(block.code, block.tag) for block in self._blocks if block.tag not in _OUTPUT_TAGS]
        if not self._blocks:
            reply = self.turn.reply
            found = [Listing("".join(reply[start:end] for start, end in unfenced_code(reply, 0, len(reply))))]
        return [listing for listing in (*found, *self.edited) if listing.rows]

    @cached_property
    def edited(self) -> list[Listing]:
        """The code of the edits that took effect. Edits of prose, such as a plan, are left out."""
        return [
            Listing(edit.after, name, file=edit.file, replaced=_replaced(edit))
            for action in self._edits
            for edit in action.edits
            if tag_language(name := file_name(edit.file))
        ]

    @cached_property
    def has_reply(self) -> bool:
        return bool(self.turn.reply.strip() or self._edits)

    @cached_property
    def statements(self) -> frozenset[str]:
        return frozenset().union(*(listing.statements for listing in self.listings))

    @cached_property
    def code(self) -> str:
        return "\n".join(listing.lines[row] for listing in self.listings for row in listing.rows)

    @cached_property
    def possible_definitions(self) -> frozenset[str]:
        """A cheap guess, which errs towards too many, at the names that the code defines."""
        return frozenset(map("".join, _MAY_DEFINE.findall(self.code)))

    @cached_property
    def has_unfenced_code(self) -> bool:
        return any(not listing.file for listing in self.listings) and not self._blocks

    @cached_property
    def is_cut_off(self) -> bool:
        return any(not block.is_closed for block in self._blocks)

    @cached_property
    def request_terms(self) -> frozenset[str]:
        return terms(self.request)

    @cached_property
    def prompt_terms(self) -> frozenset[str]:
        return terms(self.turn.prompt[-6000:])

    @cached_property
    def reply_terms(self) -> frozenset[str]:
        return terms(self.written[:6000])

    @cached_property
    def written(self) -> str:
        """The reply, and the code of its edits."""
        return "\n".join([self.turn.reply, *(listing.code for listing in self.edited)]).strip()

    @cached_property
    def _blocks(self) -> list[CodeBlock]:
        return code_blocks(self.turn.reply)

    @cached_property
    def _edits(self) -> list[Action]:
        return [action for action in actions(self.turn) if action.edits and action.took_effect]

    @cached_property
    def _own_lines(self) -> list[str]:
        lines = prose(self.turn.prompt).strip().split("\n")
        return list(map(own_words, lines)) if len(lines) > 1 else lines

    def quote(self) -> str:
        """A line that stands for the reply as a whole."""
        return self.listings[0].quote() if self.listings else self.turn.reply.strip().split("\n")[0][:200]

    def placed(self, finding: Finding) -> Finding:
        """A finding that quotes an edit's code, pointed at that edit. A line that it added is the likeliest."""
        if not self._edits or finding.side != "reply" or (finding.quote and finding.quote in self.turn.reply):
            return finding
        for sign in ("+", " "):
            for action in self._edits:
                lines = (line.text for diff in action.diffs for line in diff if line.sign == sign)
                if any(finding.quote in line for line in lines):
                    return replace(finding, side="step", step=action.index)
        return replace(finding, quote="")

    def mentions(self, name: str) -> bool:
        """Whether the user's own words name an identifier, as it is written or as separate words."""
        parts = re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+", name) or [name]
        return name.lower() in self.request or " ".join(parts).lower() in self.request


def _replaced(edit: Edit) -> Listing | None:
    return Listing(edit.before or "") if edit.extent == "part" else None


def read_exchanges(session: Session) -> list[Exchange]:
    exchanges: list[Exchange] = []
    for turn in session.turns:
        exchanges.append(Exchange(turn, exchanges[-1] if exchanges else None))
    return exchanges


def overlap(first: frozenset[str], second: frozenset[str]) -> float:
    """The cosine of two sets."""
    return len(first & second) / math.sqrt(len(first) * len(second)) if first and second else 0.0
