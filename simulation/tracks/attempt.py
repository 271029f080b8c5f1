"""What every track works with and what it gives back: one try of one model at one task."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from simulation.sandbox import CaseResult, Sandbox
from simulation.tasks.solution import solution_sources
from simulation.tasks.task import Task
from smellsort.llm import Message, ModelClient, RefusalError, Reply, assistant, system, user
from smellsort.llm.replies import as_turns

if TYPE_CHECKING:
    from smellsort.ince import InCE, Options

MAX_TURNS = 11
ROLES = {"model": "Model under test", "judge": "Judge", "user": "Simulated user", "agent": "InCE's agents"}
INSTRUCTIONS = (
    "You are a coding assistant. Write Python 3 with the standard library only, and give the complete code in one "
    "fenced block. It must define:\n\n{interface}"
)


class DeclinedError(Exception):
    """The model under test refused. That is its answer, so the task has failed and is not unscored."""


@dataclass(frozen=True)
class Stage:
    """A client for each of `ROLES`, and the rules of the run. `ince` is None in the baseline arm."""

    clients: dict[str, ModelClient]
    ince: "Options | None" = None
    sandbox: Sandbox | None = None
    max_turns: int = MAX_TURNS
    reply_tokens: int | None = None


class Attempt:
    """The chat as it grows. `steps` has the notes on each turn that the model answered, after the `given` ones."""

    def __init__(self, task: Task, level: str, stage: Stage) -> None:
        self.task, self.level, self.stage = task, level, stage
        self.messages: list[Message] = []
        self.given = 0
        self.steps: list[dict[str, Any]] = []
        self.tests: list[CaseResult] = []
        self.experience: dict[str, int | None] = {}
        self.tokens: Counter[str] = Counter()
        self.calls: Counter[str] = Counter()
        self.settings_sent: dict[str, dict[str, Any]] = {}
        self.is_solved = False
        self.is_scored = True
        self.note = ""
        self._ince: InCE | None = None

    def client(self, role: str) -> ModelClient:
        """Replies count towards this attempt, and are never shared with another that asks the same."""
        client = self.stage.clients[role]
        scope = f"{client.scope}/{self.task.id}/{self.level}/{role}"
        return replace(client, scope=scope, purpose=role, on_reply=lambda reply: self._count(role, reply))

    def _count(self, role: str, reply: Reply) -> None:
        self.tokens[role] += reply.tokens
        self.calls[role] += 1
        self.settings_sent.setdefault(role, reply.settings)

    def writer(self, role: str) -> ModelClient:
        """For the messages of the chat. Their limit would cut off a structured answer, which its schema bounds."""
        return replace(self.client(role), max_tokens=self.stage.reply_tokens)

    def open(self, history: list[Message], *, may_ask: bool = True) -> None:
        """From here on the model and InCE are given the chat and nothing else of the task."""
        interface = self.task.interface
        self.messages = [*([system(INSTRUCTIONS.format(interface=interface))] if interface else []), *history]
        self.given = len(as_turns(history))
        if options := self.stage.ince:
            from smellsort.ince import InCE

            options = replace(options, clarify=options.clarify and may_ask)
            self._ince = InCE(self.writer("model"), agent=self.client("agent"), options=options, history=self.messages)

    def say(self, request: str) -> str:
        try:
            text, step = self._answer(request)
        except RefusalError as error:
            self.messages.append(user(request))
            raise DeclinedError(str(error)) from None
        self.messages += [user(request), assistant(text)]
        self.steps.append(step)
        return text

    def run_tests(self) -> None:
        assert self.stage.sandbox is not None
        replies = [turn.reply for turn in as_turns(self.messages)[self.given :]]
        self.tests = self.stage.sandbox.run_tests(solution_sources(self.task, replies), self.task.tests)
        self.is_solved = all(case.passed for case in self.tests)

    def _answer(self, request: str) -> tuple[str, dict[str, Any]]:
        if self._ince:
            response = self._ince.send(request)
            return response.text, {"cut_off": response.is_cut_off, "ince": response.as_json()}
        reply = self.writer("model").chat([*self.messages, user(request)])
        return reply.text, {"cut_off": reply.is_cut_off}
