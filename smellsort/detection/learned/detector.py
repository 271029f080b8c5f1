"""A trained model at work, with the signals and words that weighed most as each finding's reason."""

from dataclasses import replace

from smellsort.chat import Session, Side, Turn
from smellsort.detection.answers import as_answers
from smellsort.detection.learned.features import SIGNALS, VERSION, Features, session_features
from smellsort.detection.learned.model import Classifier, Model
from smellsort.detection.protocol import (
    DOUBTFUL,
    Detection,
    DetectorOptions,
    DetectorProfile,
    Finding,
    strongest_by_threshold,
)
from smellsort.detection.ranking import stretched
from smellsort.detection.rules.exchange import Exchange
from smellsort.errors import InputError
from smellsort.files import file_content


class LearnedDetector:
    def __init__(self, model: Model) -> None:
        self.model = model
        self._exclusive = {code for question in model.questions if question.is_exclusive for code in question.codes}
        thresholds = {code: round(each.threshold, 4) for code, each in model.classifiers.items()}
        self.profile = DetectorProfile(
            "learned",
            VERSION,
            tuple(code for code in model.classifiers if code not in model.not_covered),
            sees_later_turns=not model.live,
            not_covered=model.not_covered,
            trained_on=model.trained_on,
            settings={"seed": model.seed, "thresholds": thresholds},
            reads_steps=True,
        )

    def detect(self, session: Session) -> Detection:
        return self.judge(session, session_features(session, live=self.model.live))

    def judge(self, session: Session, rows: list[Features]) -> Detection:
        judged, suspicions = {}, []
        for turn, row in zip(session.turns, rows, strict=True):
            usable = {code: each for code, each in self.model.classifiers.items() if _text(each, row.exchange)}
            judged[turn.number] = frozenset(usable.keys() - self.model.not_covered.keys())
            for code, classifier in usable.items():
                score = stretched(classifier.probability(row), classifier.threshold)
                score = min(score, DOUBTFUL) if code in self.model.not_covered else score
                is_candidate = score >= classifier.min_doubt or code in self._exclusive
                if is_candidate and (row.closest_turn or not classifier.needs_earlier_turn):
                    suspicions.append(_finding(turn, row, code, classifier, score))
        findings, doubts = strongest_by_threshold(suspicions)
        detection = as_answers(Detection(judged, findings, doubts), self.model.questions, min(judged, default=0))
        kept = (each for each in detection.doubts if each.score >= self.model.classifiers[each.code].min_doubt)
        return replace(detection, doubts=tuple(kept))


def from_options(options: DetectorOptions) -> LearnedDetector:
    if options.saved_model is None:
        raise InputError("The learned detector needs a saved model. `smellsort train --out FILE` writes one.")
    model = Model.from_bytes(file_content(options.saved_model), str(options.saved_model))
    if options.live and not model.live:
        raise InputError("This model was trained with later turns in view. Train it with --live to use it live.")
    return LearnedDetector(model)


def _side(classifier: Classifier, now: Exchange) -> Side:
    is_prompt = classifier.applies_to == "prompt" or (classifier.applies_to == "either" and not now.has_reply)
    return "prompt" if is_prompt else "reply"


def _text(classifier: Classifier, now: Exchange) -> str:
    if _side(classifier, now) == "prompt":
        return now.turn.prompt.strip()
    return now.written


def _finding(turn: Turn, row: Features, code: str, classifier: Classifier, score: float) -> Finding:
    by_rule = row.by_rules.get(code)
    if by_rule and classifier.rule:
        return row.exchange.placed(replace(by_rule, score=score))
    weights = classifier.contributions(row).tolist()
    side = _side(classifier, row.exchange)
    signals = [name for weight, name in sorted(zip(weights, SIGNALS, strict=False), reverse=True)[:3] if weight > 0.01]
    ranked = sorted(zip(weights[len(SIGNALS) :], row.words, strict=True), reverse=True)[:4]
    words = [word for weight, word in ranked if weight > 0]
    grounds = signals + ([f"words that start {', '.join(f'“{stem}”' for _, stem in words)}"] if words else [])
    reason = (
        f"Like the training examples in: {'; '.join(grounds)}." if grounds else "Most training turns had this code."
    )
    if by_rule:
        return row.exchange.placed(replace(by_rule, score=score, reason=f"{reason} {by_rule.reason}"))
    stems = [stem for where, stem in words if where == side]
    line = max(
        _text(classifier, row.exchange).split("\n"), key=lambda line: sum(stem in line.lower() for stem in stems)
    )
    earlier_turn = row.closest_turn if classifier.needs_earlier_turn else None
    return row.exchange.placed(Finding(turn.number, code, score, earlier_turn, line.strip()[:200], reason, side))
