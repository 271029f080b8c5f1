"""One chat with a model, with InCE's steps around each reply: extract, audit, generate, check, repair."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeVar

from smellsort.chat import Turn
from smellsort.detection import DetectorOptions, load_detector
from smellsort.errors import InputError
from smellsort.ince import briefing
from smellsort.ince.audit import Audit, audit_request
from smellsort.ince.extraction import update_pool
from smellsort.ince.options import Options
from smellsort.ince.pool import Constraint, Pool
from smellsort.ince.review import Problem, breaches_in, smells_in
from smellsort.llm import Message, ModelClient, Reply, assistant, user
from smellsort.llm.errors import UnusableAnswerError
from smellsort.llm.replies import as_turns

if TYPE_CHECKING:
    from openai import OpenAI

Result = TypeVar("Result")


@dataclass
class Response:
    """`found` is what was wrong with the first draft, and `remaining` what still is with `text`.

    `skipped` names each step whose model gave no usable answer. The reply is then made without that step.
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
        }


class InCE:
    """`InCE(OpenAI(), "model").send("Write …").text`. It sees the chat and nothing else.

    `agent` is the model that extracts, audits and reviews; by default the same one. `history` is the chat so far.
    """

    def __init__(
        self,
        client: "OpenAI | ModelClient",
        model: str = "",
        *,
        agent: ModelClient | str | None = None,
        options: Options | None = None,
        history: Iterable[Message] = (),
    ) -> None:
        self._model = _client_for(client, model)
        # A limit that suits the model's replies would cut off the agents' answers, which their schemas bound.
        self._agent = (
            agent if isinstance(agent, ModelClient) else replace(_client_for(client, agent or model), max_tokens=None)
        )
        self.options = options or Options()
        self.messages = list(history)
        self.pool = Pool()
        self._turns_read = 0
        self._has_just_asked = False
        self._detector = load_detector("rules", DetectorOptions(live=True)) if self.options.rules else None

    def send(self, request: str) -> Response:
        """The reply to a request, or a question about it. After an error the chat is as it was before."""
        messages = [*self.messages, user(request)]
        turns = as_turns(messages)
        response = Response(self.pool)
        if self.options.extract:
            for turn in turns[self._turns_read :]:
                self._extract(response, turn, turns[turn.number - 2].reply if turn.number > 1 else "")
        if self.options.audit:
            self._audit(response, messages, len(turns))
        audit = response.audit
        # Never two questions in a row: a user who cannot say more still gets code.
        if audit and audit.smell != "none" and self.options.clarify and not self._has_just_asked:
            response.text, response.is_question = audit.question, True
        else:
            self._generate(response, turns)
        self.messages, self.pool = [*messages, assistant(response.text)], response.pool
        self._turns_read, self._has_just_asked = len(turns), response.is_question
        return response

    def _extract(self, response: Response, turn: Turn, last_reply: str) -> None:
        def updated() -> Pool:
            return update_pool(self._agent, response.pool, turn=turn.number, request=turn.prompt, last_reply=last_reply)

        response.pool = _attempt(response, "extract", updated) or response.pool

    def _audit(self, response: Response, messages: list[Message], turn: int) -> None:
        shown = response.pool.foremost(self.options.max_constraints)
        response.audit = _attempt(response, "audit", lambda: audit_request(self._agent, messages, shown, turn=turn))
        if response.audit:
            response.pool = response.pool.retire(response.audit.lifted("for_good"), turn=turn)

    def _generate(self, response: Response, turns: list[Turn]) -> None:
        binding, lifted = self._constraints(response)
        prompt = [*self.messages, user(briefing.briefed(turns[-1].prompt, binding, lifted, response.audit))]

        def problems_of(draft: Reply) -> list[Problem]:
            last = Turn(turns[-1].number, turns[-1].prompt, draft.text)
            problems = smells_in(self._detector, [*turns[:-1], last], lifted) if self._detector else []
            if self.options.review and binding:
                problems += _attempt(response, "review", lambda: breaches_in(self._agent, last, binding)) or []
            return problems

        best = draft = self._model.chat(prompt)
        response.found = response.remaining = problems = problems_of(draft)
        while problems and self.options.repair and response.repairs < self.options.max_repairs:
            if (repaired := self._repair(response, prompt, draft, problems)) is None:
                break
            draft, problems = repaired, problems_of(repaired)
            # A repair can make things worse, and one that was cut off only looks clean.
            if len(problems) < len(response.remaining) and (best.is_cut_off or not draft.is_cut_off):
                best, response.remaining = draft, problems
        response.text, response.is_cut_off = best.text, best.is_cut_off

    def _repair(self, response: Response, prompt: list[Message], draft: Reply, problems: list[Problem]) -> Reply | None:
        response.repairs += 1
        again = [*prompt, assistant(draft.text), user(briefing.repair_request(problems))]
        return _attempt(response, "repair", lambda: self._model.chat(again))

    def _constraints(self, response: Response) -> tuple[list[Constraint], list[Constraint]]:
        """Those that bind this reply, and those that stand in the history but no longer do."""
        pool, limit = response.pool, self.options.max_constraints
        excepted = response.audit.lifted("this_once") if response.audit else set()
        binding = [each for each in pool.foremost(limit) if each.number not in excepted]
        restated = {each.text.casefold() for each in binding}
        ended = [each for each in pool.retired if each.text.casefold() not in restated][-limit:]
        return binding, [*ended, *(each for each in pool.active if each.number in excepted)]


def _attempt(response: Response, step: str, action: Callable[[], Result]) -> Result | None:
    try:
        return action()
    except UnusableAnswerError as error:
        response.skipped.append(f"{step}: {error}")
        return None


def _client_for(client: "OpenAI | ModelClient", model: str) -> ModelClient:
    if isinstance(client, ModelClient):
        return replace(client, model=model or client.model)
    if not model:
        raise InputError("Name the model to use.")
    # The caller's own chat goes out as they wrote it, with their server's defaults.
    return ModelClient.around(client, model, masks=False, temperature=None)
