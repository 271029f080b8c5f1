"""Asking the judge, and keeping only the findings whose evidence is in the chat."""

from collections.abc import Iterator, Sequence
from hashlib import sha256

from smellsort.chat import Session, Turn
from smellsort.codebook import Codebook, builtin_codebook
from smellsort.detection.gold import GoldSession
from smellsort.detection.llm.answer import Claim, JudgedTurn, Judgement
from smellsort.detection.llm.prompt import judge_prompt
from smellsort.detection.llm.windows import Shown, Window, windows
from smellsort.detection.protocol import Detection, DetectorOptions, DetectorProfile, Finding, strongest_by_threshold
from smellsort.digest import digest
from smellsort.encoding import storable
from smellsort.errors import InputError
from smellsort.evidence import QuoteSide, quotables
from smellsort.llm import Bounds, CallError, ContextOverflowError, Estimate, Message, ModelClient, system, user
from smellsort.masking import mask
from smellsort.quotes import locate

VERSION = "2"
WINDOW = 48_000
_SMALLEST_WINDOW = 1500
_ANSWER_TOKENS_A_TURN = 60
_SIDES: dict[str, tuple[QuoteSide, ...]] = {
    "prompt": ("prompt",),
    "reply": ("reply", "step"),
    "either": ("reply", "step", "prompt"),
}

Outcome = tuple[Window, list[JudgedTurn] | CallError]


class LlmDetector:
    """`window` is in characters of chat, and is halved whenever the model says that a request does not fit."""

    def __init__(
        self,
        client: ModelClient,
        codebook: Codebook,
        examples: Sequence[GoldSession] = (),
        *,
        live: bool = False,
        window: int = WINDOW,
    ) -> None:
        self.client, self.codebook, self.live, self.window = client, codebook, live, window
        self.prompt, shown = judge_prompt(codebook, examples)
        settings = {"model": client.model, "temperature": client.temperature, "window": window}
        self.profile = DetectorProfile(
            "llm",
            VERSION,
            tuple(code.key for code in codebook.labels),
            sees_later_turns=not live,
            trained_on=shown,
            settings=settings | {"prompt_sha256": sha256(self.prompt.encode()).hexdigest()},
            reads_steps=True,
        )

    def estimate(self, session: Session) -> Estimate:
        turns = [Shown(turn.number, turn.prompt, digest(turn)) for turn in session.turns]
        calls = windows(turns, self.window, one_by_one=self.live, instructions=session.system)
        costs = (Estimate.of_call(self._messages(each), _ANSWER_TOKENS_A_TURN * len(each.judged)) for each in calls)
        return sum(costs, Estimate())

    def detect(self, session: Session) -> Detection:
        # Masked before it is cut into parts or escaped, either of which could hide a secret from the client.
        masked = [Shown(turn.number, mask(turn.prompt), digest(turn, mask)) for turn in session.turns]
        claims: list[tuple[int, Claim]] = []
        failures: dict[int, str] = {}
        shortened: set[int] = set()
        for window, outcome in self._ask(masked, mask(session.system), 0, self.window):
            numbers = [turn.number for turn in window.judged]
            if isinstance(outcome, CallError):
                failures |= dict.fromkeys(numbers, str(outcome))
            else:
                claims += [(each.turn, claim) for each in outcome if each.turn in numbers for claim in each.findings]
                shortened.update(numbers if window.is_shortened else ())
        checked = [self._finding(session, number, claim) for number, claim in claims if number not in failures]
        findings, doubts = strongest_by_threshold(filter(None, checked))
        return Detection(
            {turn.number: self._judgeable(turn) for turn in session.turns if turn.number not in failures},
            findings,
            doubts=doubts,
            dropped=checked.count(None),
            failures=failures,
            shortened=frozenset(shortened - failures.keys()),
        )

    def _ask(self, turns: Sequence[Shown], instructions: str, start: int, size: int) -> Iterator[Outcome]:
        places = {turn.number: place for place, turn in enumerate(turns)}
        for window in windows(turns, size, start=start, one_by_one=self.live, instructions=instructions):
            try:
                yield window, self._judgement(window).turns
            except CallError as error:
                if isinstance(error, ContextOverflowError) and size > _SMALLEST_WINDOW:
                    smaller = max(min(size, len(window.as_json())) // 2, _SMALLEST_WINDOW)
                    yield from self._ask(turns, instructions, places[window.judged[0].number], smaller)
                    return
                yield window, error

    def _judgement(self, window: Window) -> Judgement:
        def check(answer: Judgement) -> None:
            if missing := {turn.number for turn in window.judged} - {each.turn for each in answer.turns}:
                raise ValueError(f"there is no entry for turn {min(missing)}")
            if unknown := {claim.code for each in answer.turns for claim in each.findings} - {*self.profile.codes}:
                raise ValueError(f"{min(unknown)[:60]!r} is not a key of the codebook")

        bounds = Bounds({"turns": len(window.judged), "findings": len(self.profile.codes)}, characters=400)
        return self.client.ask(self._messages(window), Judgement, check=check, bounds=bounds)

    def _messages(self, window: Window) -> list[Message]:
        return [system(self.prompt), user(window.as_json())]

    def _judgeable(self, turn: Turn) -> frozenset[str]:
        sides = {each.side for each in quotables(turn) if each.text.strip()}
        return frozenset(key for key in self.profile.codes if sides.intersection(self._sides(key)))

    def _sides(self, key: str) -> tuple[QuoteSide, ...]:
        return _SIDES[self.codebook[key].applies_to]

    def _finding(self, session: Session, number: int, claim: Claim) -> Finding | None:
        turns = {turn.number: turn for turn in session.turns}
        texts = list(quotables(turns[number]))
        # The step that the judge names comes first, but a quote that stands elsewhere in the turn still counts.
        texts.sort(key=lambda each: (each.step != claim.step, each.side not in self._sides(claim.code)))
        spans = ((each, locate(claim.quote.strip(), mask(each.text))) for each in texts)
        if not (found := next(((each, span) for each, span in spans if span), None)):
            return None
        (side, step, text), span = found
        earlier = claim.earlier_turn if claim.earlier_turn in turns and claim.earlier_turn < number else None
        steps = {each.step for each in texts if each.step is not None and (step is None or each.step < step)}
        earlier_step = claim.earlier_step if claim.earlier_step in steps else None
        against_instructions = claim.against_instructions and bool(session.system.strip())
        has_earlier = earlier is not None or earlier_step is not None or against_instructions
        if self.codebook[claim.code].needs_earlier_turn and not has_earlier:
            return None
        score = min(claim.confidence, 1.0) if claim.confidence > 0 else 0.0
        evidence = (earlier, text[slice(*span)], storable(claim.reason), side, step, earlier_step, against_instructions)
        return Finding(number, claim.code, score, *evidence)


def from_options(options: DetectorOptions) -> LlmDetector:
    if options.client is None:
        raise InputError("The llm detector needs a model. Name one with --model.")
    return LlmDetector(options.client, options.codebook or builtin_codebook(), options.examples, live=options.live)
