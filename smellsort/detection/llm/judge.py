"""Asking the judge, and keeping only the findings whose evidence is in the chat."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import Any

from smellsort.chat import Session, Turn
from smellsort.codebook import Codebook, builtin_codebook
from smellsort.codebook.questions import Unit, check_answers, session_codes
from smellsort.detection.answers import as_answers
from smellsort.detection.gold import GoldSession
from smellsort.detection.llm.answer import Claim, JudgedTurn, Judgement, SessionJudgement
from smellsort.detection.llm.checking import checked
from smellsort.detection.llm.prompt import judge_prompt
from smellsort.detection.llm.windows import Shown, Window, windows
from smellsort.detection.protocol import Detection, DetectorOptions, DetectorProfile, Finding, strongest_by_threshold
from smellsort.detection.ranking import stretched
from smellsort.digest import digest
from smellsort.encoding import storable
from smellsort.errors import InputError
from smellsort.evidence import QuoteSide, quotables
from smellsort.llm import Bounds, CallError, ContextOverflowError, Estimate, Message, ModelClient, system, user
from smellsort.llm.batch import PENDING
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
    """`window` is in characters of chat, and is halved whenever the model says that a request does not fit.

    With `check`, a second call holds each finding against its evidence. `thresholds` gives, by code, the least
    confidence of a finding. The codebook's examples from the conversations `tuned_on` are shown too.
    """

    def __init__(
        self,
        client: ModelClient,
        codebook: Codebook,
        examples: Sequence[GoldSession] = (),
        *,
        live: bool = False,
        window: int = WINDOW,
        check: bool = False,
        thresholds: Mapping[str, float] | None = None,
        tuned_on: Collection[str] = (),
    ) -> None:
        self.client, self.codebook, self.live, self.window = client, codebook, live, window
        self.check, self.thresholds = check, dict(thresholds or {})
        self.prompt, shown = judge_prompt(codebook, examples, "turn", tuned_on)
        self._of_session = session_codes(codebook.questions)
        self._of_turn = tuple(code.key for code in codebook.labels if code.key not in self._of_session)
        self._exclusive = {code for question in codebook.questions if question.is_exclusive for code in question.codes}
        self._session_prompt = ""
        if self._of_session and not live:
            self._session_prompt, also_shown = judge_prompt(codebook, examples, "session", tuned_on)
            shown |= also_shown
        not_covered = dict.fromkeys(
            sorted(self._of_session) if live else (), "A live judge never sees a whole session."
        )
        settings: dict[str, Any] = {"model": client.model, "temperature": client.temperature, "window": window}
        settings |= {"check": check, "thresholds": self.thresholds}
        self.profile = DetectorProfile(
            "llm",
            VERSION,
            tuple(code.key for code in codebook.labels if code.key not in not_covered),
            sees_later_turns=not live,
            not_covered=not_covered,
            trained_on=shown,
            settings=settings | {"prompt_sha256": sha256((self.prompt + self._session_prompt).encode()).hexdigest()},
            reads_steps=True,
        )

    def estimate(self, session: Session) -> Estimate:
        turns = [Shown(turn.number, turn.prompt, digest(turn)) for turn in session.turns]
        calls = windows(turns, self.window, one_by_one=self.live, instructions=session.system)
        costs = (Estimate.of_call(self._messages(each), _ANSWER_TOKENS_A_TURN * len(each.judged)) for each in calls)
        estimate = sum(costs if self._of_turn else (), Estimate())
        if self._session_prompt:
            whole = _whole(turns, session.system, self.window)
            estimate += Estimate.of_call([system(self._session_prompt), user(whole.as_json())], _ANSWER_TOKENS_A_TURN)
        return estimate

    def detect(self, session: Session) -> Detection:
        # Masked before it is cut into parts or escaped, either of which could hide a secret from the client.
        masked = [Shown(turn.number, mask(turn.prompt), digest(turn, mask)) for turn in session.turns]
        detection = self._judge_turns(session, masked) if self._of_turn else Detection({})
        first = session.turns[0].number
        # A batch file should get both requests at once.
        if self._session_prompt and detection.failures.get(first, PENDING) == PENDING:
            detection = self._with_session_codes(detection, masked, mask(session.system), self.window)
        detection = self._at_thresholds(detection)
        if self.check:
            detection = checked(
                detection,
                masked,
                mask(session.system),
                client=self.client,
                codebook=self.codebook,
                codes=set(self._of_turn) - self._exclusive,
                room=self.window,
                live=self.live,
            )
        return as_answers(detection, self.codebook.questions, first)

    def _at_thresholds(self, detection: Detection) -> Detection:
        findings, doubts = strongest_by_threshold(
            replace(lead, score=stretched(lead.score, self.thresholds[lead.code]))
            if lead.code in self.thresholds
            else lead
            for lead in (*detection.findings, *detection.doubts)
        )
        return replace(detection, findings=findings, doubts=doubts)

    def _with_session_codes(self, detection: Detection, turns: list[Shown], instructions: str, size: int) -> Detection:
        """One more call, whose answers go on the first turn."""
        window, first = _whole(turns, instructions, size), turns[0].number
        try:
            answer = self.client.ask(
                [system(self._session_prompt), user(window.as_json())],
                SessionJudgement,
                check=lambda answer: self._check_codes([claim.code for claim in answer.findings], "session", "it"),
                bounds=Bounds({"findings": len(self._of_session)}, characters=400),
            )
        except CallError as error:
            if isinstance(error, ContextOverflowError) and size > _SMALLEST_WINDOW:
                return self._with_session_codes(detection, turns, instructions, _halved(size, window))
            return replace(detection, failures={**detection.failures, first: str(error)})
        found = (Finding(first, c.code, _score(c.confidence), None, "", storable(c.reason)) for c in answer.findings)
        findings, doubts = strongest_by_threshold([*detection.findings, *detection.doubts, *found])
        return replace(
            detection,
            judged={**detection.judged, first: self._of_session.union(detection.judged.get(first, ()))},
            findings=findings,
            doubts=doubts,
            shortened=detection.shortened.union([first] if window.is_shortened else ()),
        )

    def _check_codes(self, codes: Collection[str], unit: Unit, place: str) -> None:
        """The client shows the judge a ValueError's words, and asks again."""
        if unknown := set(codes).difference(self._of_turn if unit == "turn" else self._of_session):
            raise ValueError(f"{min(unknown)[:60]!r} is not a key of the codebook")
        check_answers([each for each in self.codebook.questions if each.unit == unit], codes, place, complete=True)

    def _judge_turns(self, session: Session, masked: list[Shown]) -> Detection:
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
        located = [self._finding(session, number, claim) for number, claim in claims if number not in failures]
        findings, doubts = strongest_by_threshold(filter(None, located))
        return Detection(
            {turn.number: self._judgeable(turn) for turn in session.turns if turn.number not in failures},
            findings,
            doubts=doubts,
            dropped=located.count(None),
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
                    yield from self._ask(turns, instructions, places[window.judged[0].number], _halved(size, window))
                    return
                yield window, error

    def _judgement(self, window: Window) -> Judgement:
        def check(answer: Judgement) -> None:
            if missing := {turn.number for turn in window.judged} - {each.turn for each in answer.turns}:
                raise ValueError(f"there is no entry for turn {min(missing)}")
            for each in answer.turns:
                self._check_codes([claim.code for claim in each.findings], "turn", f"turn {each.turn}")

        bounds = Bounds({"turns": len(window.judged), "findings": len(self._of_turn)}, characters=400)
        return self.client.ask(self._messages(window), Judgement, check=check, bounds=bounds)

    def _messages(self, window: Window) -> list[Message]:
        return [system(self.prompt), user(window.as_json())]

    def _judgeable(self, turn: Turn) -> frozenset[str]:
        sides = {each.side for each in quotables(turn) if each.text.strip()}
        return frozenset(key for key in self._of_turn if sides.intersection(self._sides(key)))

    def _sides(self, key: str) -> tuple[QuoteSide, ...]:
        return _SIDES[self.codebook[key].applies_to]

    def _finding(self, session: Session, number: int, claim: Claim) -> Finding | None:
        turns = {turn.number: turn for turn in session.turns}
        texts = list(quotables(turns[number]))
        # The step that the judge names comes first, but a quote that stands elsewhere in the turn still counts.
        texts.sort(key=lambda each: (each.step != claim.step, each.side not in self._sides(claim.code)))
        spans = ((each, locate(claim.quote.strip(), mask(each.text))) for each in texts)
        if not (found := next(((each, span) for each, span in spans if span), None)):
            # An answer accuses the turn of nothing, so it stands without its quote.
            answer = Finding(number, claim.code, _score(claim.confidence), None, "", storable(claim.reason))
            return answer if claim.code in self._exclusive else None
        (side, step, text), span = found
        earlier = claim.earlier_turn if claim.earlier_turn in turns and claim.earlier_turn < number else None
        steps = {each.step for each in texts if each.step is not None and (step is None or each.step < step)}
        earlier_step = claim.earlier_step if claim.earlier_step in steps else None
        against_instructions = claim.against_instructions and bool(session.system.strip())
        has_earlier = earlier is not None or earlier_step is not None or against_instructions
        if self.codebook[claim.code].needs_earlier_turn and not has_earlier:
            return None
        evidence = (earlier, text[slice(*span)], storable(claim.reason), side, step, earlier_step, against_instructions)
        return Finding(number, claim.code, _score(claim.confidence), *evidence)


def _score(confidence: float) -> float:
    return min(confidence, 1.0) if confidence > 0 else 0.0


def _halved(size: int, window: Window) -> int:
    return max(min(size, len(window.as_json())) // 2, _SMALLEST_WINDOW)


def _whole(turns: Sequence[Shown], instructions: str, size: int) -> Window:
    """The session's end, with as much of the rest as fits."""
    *_, last = windows(turns, size, start=len(turns) - 1, instructions=instructions)
    return last


def from_options(options: DetectorOptions) -> LlmDetector:
    if options.client is None:
        raise InputError("The llm detector needs a model. Name one with --model.")
    codebook = options.codebook or builtin_codebook()
    return LlmDetector(options.client, codebook, options.examples, live=options.live, check=options.check)
