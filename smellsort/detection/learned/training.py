"""Training a model on a release, and cross-validation grouped by conversation."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from smellsort.codebook import Codebook
from smellsort.detection.gold import GoldSession, grouped_folds
from smellsort.detection.learned.detector import LearnedDetector
from smellsort.detection.learned.features import Features, session_features
from smellsort.detection.learned.fitting import Case
from smellsort.detection.learned.model import Classifier, Model
from smellsort.detection.learned.selection import MIN_PRECISION, choose
from smellsort.detection.protocol import Detection
from smellsort.errors import InputError, RefusedError
from smellsort.plurals import counted

LEAST_EXAMPLES = 5
_LEAST_CONVERSATIONS = 3
_INNER_FOLDS = 4

Rows = dict[str, list[Features]]
Heartbeat = Callable[[], object]


def train(
    gold: Sequence[GoldSession], codebook: Codebook, *, live: bool = False, seed: int = 1, on_step: Heartbeat = int
) -> Model:
    """Fits on the `train` split. `validation` helps to choose thresholds. The test split is never read."""
    used = [each for each in gold if each.split in ("train", "validation")]
    model = _train(used, _rows(used, live, on_step), codebook, live, seed, on_step)
    if not model.classifiers:
        closest = max(codebook.labels, key=lambda code: _positives(used, code.key))
        raise RefusedError(
            f"No code has enough examples in the training split. The commonest is “{closest.name}”. "
            f"{model.not_covered[closest.key]} Label more, or use `rules`."
        )
    return model


def cross_validate(
    gold: Sequence[GoldSession],
    codebook: Codebook,
    *,
    folds: int = 5,
    live: bool = False,
    seed: int = 1,
    on_step: Heartbeat = int,
) -> dict[str, Detection]:
    """Each session as judged by a model that never saw its conversation, in fitting or in choosing thresholds."""
    conversations = len({each.family for each in gold})
    if not 2 <= folds <= conversations:
        raise InputError(f"The number of folds must be from 2 to {conversations}, the number of conversations.")
    rows, fold_of = _rows(gold, live, on_step), grouped_folds(gold, folds, seed)
    detections = {}
    for fold in range(folds):
        others = [replace(each, split="train") for each in gold if fold_of[each.family] != fold]
        detector = LearnedDetector(_train(others, rows, codebook, live, seed, on_step))
        for session in (each.session for each in gold if fold_of[each.family] == fold):
            detections[session.id] = detector.judge(session, rows[session.id])
    return detections


def _positives(gold: Sequence[GoldSession], code: str) -> int:
    training = (each for each in gold if each.split == "train")
    return sum(is_present for each in training for (_, key), is_present in each.labels.items() if key == code)


def _rows(gold: Sequence[GoldSession], live: bool, on_step: Heartbeat) -> Rows:
    rows = {}
    for each in gold:
        rows[each.session.id] = session_features(each.session, live=live)
        on_step()
    return rows


def _train(
    gold: Sequence[GoldSession], rows: Rows, codebook: Codebook, live: bool, seed: int, on_step: Heartbeat
) -> Model:
    training, validation = ([each for each in gold if each.split == split] for split in ("train", "validation"))
    fold_of = grouped_folds(training, _INNER_FOLDS, seed)
    exclusive = {code for question in codebook.questions if question.is_exclusive for code in question.codes}
    classifiers: dict[str, Classifier] = {}
    not_covered = {}
    for code in codebook.labels:
        cases = _cases(training, rows, code.key)
        if shortage := _shortage(cases):
            not_covered[code.key] = shortage
        else:
            classifiers[code.key], is_reported = choose(code, cases, _cases(validation, rows, code.key), fold_of, seed)
            # A question that takes one answer gets its likeliest code, however weak.
            if not is_reported and code.key not in exclusive:
                not_covered[code.key] = _doubts_only(classifiers[code.key])
        on_step()
    trained_on = frozenset(each.session.conversation_id for each in gold)
    return Model(classifiers, not_covered, trained_on, live, seed, codebook.questions)


def _cases(gold: Sequence[GoldSession], rows: Rows, code: str) -> list[Case]:
    return [
        Case(row, each.labels[row.turn, code], each.family)
        for each in gold
        for row in rows[each.session.id]
        if (row.turn, code) in each.labels
    ]


def _shortage(cases: list[Case]) -> str:
    positives = [case.family for case in cases if case.is_present]
    negatives = len(cases) - len(positives)
    if min(len(positives), negatives) >= LEAST_EXAMPLES and len(set(positives)) >= _LEAST_CONVERSATIONS:
        return ""
    return (
        f"Too few examples to train on: {len(positives)} with it, from {counted(len(set(positives)), 'conversation')}, "
        f"and {negatives} without. It takes {LEAST_EXAMPLES} of each, "
        f"those with it from at least {_LEAST_CONVERSATIONS} conversations."
    )


def _doubts_only(classifier: Classifier) -> str:
    if classifier.held_out and classifier.held_out.beats_baseline:
        return f"Its findings are not clearly right {MIN_PRECISION:.0%} of the time, so it gives doubts only."
    return "It is no better than always saying yes, so it gives doubts only."
