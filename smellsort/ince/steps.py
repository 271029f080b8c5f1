"""InCE's steps around one reply. They keep no chat, so the wrapper and the proxy share them."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache, partial
from typing import Any, Protocol, TypeVar

from smellsort.chat import Turn
from smellsort.detection import Detector, DetectorOptions, load_detector
from smellsort.ince import briefing, extraction
from smellsort.ince.audit import Audit, AuditWithExtraction, audit_turn
from smellsort.ince.options import Options
from smellsort.ince.pool import Constraint, Pool
from smellsort.ince.review import Problem, breaches_in, smells_in
from smellsort.llm import Message, ModelClient, assistant, user
from smellsort.llm.errors import UnusableAnswerError


class Draft(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def is_cut_off(self) -> bool: ...


Result = TypeVar("Result")
AnyDraft = TypeVar("AnyDraft", bound=Draft)


@dataclass
class Response:
    """`found` is what was wrong with the first draft, and `remaining` what still is with `text`.

    `skipped` names each step whose model gave no usable answer. The reply is then made without that step.
    `dropped` are statements that stayed out of the pool, because their quote is not in the chat.
    """

    pool: Pool
    text: str = ""
    is_question: bool = False
    is_cut_off: bool = False
    audit: Audit | None = None
    found: list[Problem] = field(default_factory=list)
    remaining: list[Problem] = field(default_factory=list)
    repairs: int = 0
    skipped: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        """How the reply came about, without its text."""
        return {
            "pool": [asdict(each) for each in self.pool.constraints],
            "asked": self.is_question,
            "audit": self.audit.model_dump() if self.audit else None,
            "found": [asdict(each) for each in self.found],
            "remaining": [asdict(each) for each in self.remaining],
            "repairs": self.repairs,
            "skipped": self.skipped,
            "dropped": self.dropped,
        }


@dataclass(frozen=True)
class Steps:
    """Each method takes the chat's turns up to the one that it is about, and writes into that turn's `Response`."""

    agent: ModelClient
    options: Options

    def catch_up(self, response: Response, turns: Sequence[Turn]) -> None:
        """Updates the pool from a message that has been answered already."""
        if self.options.extract:
            request, last_reply = _latest(turns)
            found = _attempt(
                response, "extract", lambda: extraction.extract(self.agent, response.pool, request, last_reply)
            )
            _apply(response, found, turns)

    def read(self, response: Response, turns: Sequence[Turn], context: str) -> None:
        """Updates the pool from the new message and audits it, in one call."""
        if not self.options.audit:
            self.catch_up(response, turns)
            return
        shape, step = (AuditWithExtraction, "extract and audit") if self.options.extract else (Audit, "audit")
        audit = _attempt(response, step, lambda: audit_turn(self.agent, shape, turns, context, response.pool.active))
        if audit is None:
            return
        response.audit = Audit(**{name: getattr(audit, name) for name in Audit.model_fields})
        if isinstance(audit, AuditWithExtraction):
            _apply(response, audit, turns)
        response.pool = response.pool.retire(audit.lifted("for_good"), turn=turns[-1].number)

    def question(self, response: Response) -> str:
        """What to ask the user in place of a reply, if anything."""
        audit = response.audit
        return audit.question if audit and audit.smell != "none" and self.options.clarify else ""

    def briefed(self, response: Response, request: str) -> str:
        binding, unbinding = self._constraints(response)
        restated = {each.text.casefold() for each in binding}
        excepted = response.audit.lifted("this_once") if response.audit else set()
        # A constraint that has a successor was refined, and its successor says all that still holds of it.
        ended = (each for each in unbinding if each.retired_turn and not each.replaced_by)
        lifted = [each for each in ended if each.text.casefold() not in restated][-self.options.max_constraints :]
        lifted += [each for each in response.pool.active if each.number in excepted]
        return briefing.briefed(request, binding, lifted, response.audit)

    def improve(
        self, response: Response, turns: Sequence[Turn], draft: AnyDraft, redraft: Callable[[list[Message]], AnyDraft]
    ) -> AnyDraft:
        """The best of the draft and its repairs. `redraft` asks the model again, with these messages added."""
        best = draft
        response.found = response.remaining = problems = self._problems(response, turns, draft)
        while problems and self.options.repair and response.repairs < self.options.max_repairs:
            response.repairs += 1
            request = [assistant(draft.text), user(briefing.repair_request(problems))]
            if (repaired := _attempt(response, "repair", partial(redraft, request))) is None:
                break
            draft, problems = repaired, self._problems(response, turns, repaired)
            # A repair can make things worse, and one that was cut off only looks clean.
            if len(problems) < len(response.remaining) and (best.is_cut_off or not draft.is_cut_off):
                best, response.remaining = draft, problems
        return best

    def _problems(self, response: Response, turns: Sequence[Turn], draft: Draft) -> list[Problem]:
        binding, unbinding = self._constraints(response)
        earlier, last = turns[:-1], replace(turns[-1], reply=draft.text)
        problems = smells_in(_live_rules(), [*earlier, last], unbinding) if self.options.rules else []
        if self.options.review:
            review = partial(breaches_in, self.agent, last, binding, earlier=earlier, audit=response.audit)
            problems += _attempt(response, "review", review) or []
        return problems

    def _constraints(self, response: Response) -> tuple[list[Constraint], list[Constraint]]:
        """Those that bind this reply, and those that stand in the history but do not."""
        pool, audit = response.pool, response.audit
        aside = audit.lifted("this_once").union(audit.other_task) if audit else set()
        standing = Pool(tuple(each for each in pool.active if each.number not in aside))
        unbinding = [each for each in pool.constraints if each not in standing.constraints]
        return standing.foremost(self.options.max_constraints), unbinding


@cache
def _live_rules() -> Detector:
    return load_detector("rules", DetectorOptions(live=True))


def _latest(turns: Sequence[Turn]) -> tuple[str, str]:
    """The last prompt, and the reply before it."""
    return turns[-1].prompt, turns[-2].reply if len(turns) > 1 else ""


def _apply(response: Response, found: extraction.Extraction | None, turns: Sequence[Turn]) -> None:
    if found:
        request, last_reply = _latest(turns)
        excepted = response.audit.lifted("this_once") if response.audit else set()
        response.pool, dropped = extraction.applied(
            found, response.pool, turn=turns[-1].number, request=request, last_reply=last_reply, excepted=excepted
        )
        response.dropped += dropped


def _attempt(response: Response, step: str, action: Callable[[], Result]) -> Result | None:
    try:
        return action()
    except UnusableAnswerError as error:
        response.skipped.append(f"{step}: {error}")
        return None
