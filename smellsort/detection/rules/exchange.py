"""A turn as the rules read it. Each view of it is worked out once, when a rule first asks."""

import math
import re
from functools import cached_property

from smellsort.chat import Session, Turn
from smellsort.code_blocks import CodeBlock, code_blocks, prose
from smellsort.detection.rules import cues
from smellsort.detection.rules.instructions import Instruction, update_instructions
from smellsort.detection.rules.listing import Listing, statement_of
from smellsort.languages import code_lines

_CODE_LIKE = re.compile(
    r"^(?:\s{2,}|\t|[#<@$}{)\]]|//|/\*"
    r"|(?:import|from|def|class|return|using|package|public|private|end|dim|sub|else|try)\b(?!.*[?]))"
    r"|[;{}(,]\s*$|^[\w.\[\]\"']+\s*(?:[-+:]?=|\()|^(?:if|for|while|with|elif|except)\b.*:\s*$|^\W*$|\s#\s"
)
_BEFORE_CODE = re.compile(
    r"(?!import|from|public|private|static|export|async|for |if )((?:[^\W\d_]+[,.:]? ){3,}|[^\x00-\x7f]{4,})"
)
_AFTER_CODE = re.compile(r"[;})>]\s+((?!as |for |in |if |else|throws |const|from )[^;{}()<>=]{8,})$")
_MAY_DEFINE = re.compile(
    r"^[ \t]*+(?:(?:[\w<>\[\],*&:?]++ ++|\([^()\n]*+\) ){1,6}[*&]?(?:\w++(?:::|[.:]))?(\w++)(?: ?[(<:{]| ex| im|$)"
    r"|(\w++)\(.*\{$|(?:\w++ ){0,2}(\w++) (?:=|<-) (?:async|function|\(|\w++ =>))",
    re.MULTILINE,
)
_OUTPUT_TAGS = frozenset({"text", "plaintext", "output", "log", "markdown", "md", "csv"})
_SPACELESS = "\u3040-\u30ff\u4e00-\u9fff"
_LETTER = rf"[^\W\d_{_SPACELESS}]"
_STEM = re.compile(rf"({_LETTER}{{3,6}}|\d\d+){_LETTER}*")
_SPACELESS_RUN = re.compile(f"[{_SPACELESS}]+")
# A request stands before or after what was pasted.
_REQUEST_END = 500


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
        lines = prose(self.turn.prompt).strip().split("\n")
        words = "\n".join(filter(None, map(_own_words, lines))) if len(lines) > 1 else lines[0]
        if len(words) > 2 * _REQUEST_END:
            words = f"{words[:_REQUEST_END]}\n{words[-_REQUEST_END:]}"
        return _plain(words).strip()

    @cached_property
    def request_length(self) -> int:
        """In letters of an alphabet, of which a Chinese or Japanese character is worth three."""
        return len(self.request) + 2 * sum(map(len, _SPACELESS_RUN.findall(self.request)))

    @cached_property
    def pasted(self) -> frozenset[str]:
        return frozenset(map(statement_of, self.turn.prompt.split("\n"))) - {""}

    @cached_property
    def pastes_code(self) -> bool:
        return "```" in self.turn.prompt or code_lines(self.turn.prompt[:4000]) >= 3

    @cached_property
    def shows_error(self) -> bool:
        return bool(
            cues.ERROR_OUTPUT.search(_plain(self.turn.prompt[-1500:]) if "```" in self.turn.prompt else self.request)
        )

    @cached_property
    def reports_failure(self) -> bool:
        return self.shows_error or bool(cues.FAILURE.search(self.request))

    @cached_property
    def explanation(self) -> str:
        """The reply without its code."""
        return prose(self.turn.reply).strip()

    @cached_property
    def opening(self) -> str:
        return _plain(self.explanation[:300])

    @cached_property
    def listings(self) -> list[Listing]:
        reply = self.turn.reply
        found = [Listing(block.code, block.tag) for block in self._blocks if block.tag not in _OUTPUT_TAGS]
        if not self._blocks and code_lines(reply) >= max(4, reply.count("\n") / 3):
            found = [Listing("\n".join(line for line in reply.split("\n") if _CODE_LIKE.search(line)))]
        return [listing for listing in found if listing.rows]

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
        return bool(self.listings) and not self._blocks

    @cached_property
    def is_cut_off(self) -> bool:
        return any(not block.is_closed for block in self._blocks)

    @cached_property
    def request_terms(self) -> frozenset[str]:
        return _terms(self.request)

    @cached_property
    def prompt_terms(self) -> frozenset[str]:
        return _terms(self.turn.prompt[-6000:])

    @cached_property
    def reply_terms(self) -> frozenset[str]:
        return _terms(self.turn.reply[:6000])

    @cached_property
    def _blocks(self) -> list[CodeBlock]:
        return code_blocks(self.turn.reply)

    def mentions(self, name: str) -> bool:
        """Whether the user's own words name an identifier, as it is written or as separate words."""
        parts = re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+", name) or [name]
        return name.lower() in self.request or " ".join(parts).lower() in self.request


def read_exchanges(session: Session) -> list[Exchange]:
    exchanges: list[Exchange] = []
    for turn in session.turns:
        exchanges.append(Exchange(turn, exchanges[-1] if exchanges else None))
    return exchanges


def overlap(first: frozenset[str], second: frozenset[str]) -> float:
    """The cosine of two sets."""
    return len(first & second) / math.sqrt(len(first) * len(second)) if first and second else 0.0


def _own_words(line: str) -> str:
    line = line.rstrip()[-2 * _REQUEST_END :] if line.startswith((" ", "\t")) else line.rstrip()
    if not _CODE_LIKE.search(line):
        return line
    around = _BEFORE_CODE.match(line) or _AFTER_CODE.search(line[-200:])
    return around[1] if around and "# " not in line and "//" not in line else ""


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")


def _terms(text: str) -> frozenset[str]:
    """Word stems, numbers, and pairs of characters in scripts that have no spaces."""
    pairs = (run[at : at + 2] for run in _SPACELESS_RUN.findall(text) for at in range(len(run) - 1))
    return frozenset(_STEM.findall(text.lower())).union(pairs)
