"""The local detectors on labelled chats beside a text-similarity rule, and `rules` on injected faults and for speed.

Run as `python -m benchmarks.rules --data CHATS LABELS`. It cross-validates on the chats that are not sealed.
"""

import argparse
import re
import statistics
import time
from collections import Counter
from collections.abc import Sequence

from rapidfuzz import fuzz

from benchmarks.fit_rules import cross_validated, examples_of, fit_weights, worth
from benchmarks.injected_faults import cases
from benchmarks.labelled import CODES, add_arguments, gold_of, read_labelled
from smellsort import Conversation, Session
from smellsort.codebook import builtin_codebook
from smellsort.detection import Detection, Finding, load_detector
from smellsort.detection.evaluation import detect_gold, evaluate
from smellsort.detection.gold import GoldSession
from smellsort.detection.learned import LearnedDetector, train
from smellsort.detection.rules import RulesDetector
from smellsort.tables import markdown_table


def by_similarity(session: Session) -> Detection:
    """A reply is repetitive if it is 80% like the one before, by edit distance."""
    pairs = zip(session.turns, session.turns[1:], strict=False)
    found = [
        Finding(b.number, "repetitive_response", 1, a.number, "", "")
        for a, b in pairs
        if fuzz.ratio(a.reply, b.reply) >= 80
    ]
    return Detection({turn.number: frozenset(CODES) for turn in session.turns}, tuple(found))


def accuracy(gold: Sequence[GoldSession], detections: dict[str, dict[str, Detection]]) -> str:
    results = {name: evaluate(gold, found, CODES) for name, found in detections.items()}
    rows = [
        [
            name,
            code,
            score.support,
            f"{score.hits} of {score.hits + score.false_alarms}",
            score.precision,
            score.f1,
            top,
        ]
        for name, result in results.items()
        for code, score, top in (
            *((*each, "") for each in result.codes.items()),
            ("micro", result.micro, f"{result.top_fifth:.2f}"),
        )
        if score.precision.value is not None
    ]
    headers = ["Detector", "Smell", "Support", "Findings right", "Precision", "F1", "Top fifth"]
    return markdown_table(headers, [list(map(str, row)) for row in rows])


def on_sealed(unsealed: list[GoldSession], sealed: list[GoldSession]) -> dict[str, dict[str, Detection]]:
    detectors = {
        "rules": RulesDetector(),
        "rules, live": RulesDetector(live=True),
        "learned": LearnedDetector(train(unsealed, builtin_codebook())),
    }
    return {name: detect_gold(detector, sealed) for name, detector in detectors.items()}


def injected(conversations: Sequence[Conversation]) -> str:
    detector = load_detector()
    made: Counter[tuple[str, str]] = Counter()
    flagged: Counter[tuple[str, str]] = Counter()
    languages: Counter[str] = Counter()
    for case in (case for conversation in conversations for case in cases(conversation)):
        last = case.session.turns[-1].number
        made[case.code, case.kind] += 1
        languages[case.language] += case.kind == "fault"
        doubts = detector.detect(case.session).doubts
        flagged[case.code, case.kind] += any((each.turn, each.code) == (last, case.code) for each in doubts)
    rows = [
        [code, *(f"{flagged[code, kind]} of {made[code, kind]}" for kind in ("fault", "untouched", "asked"))]
        for code in sorted({code for code, _ in made})
    ]
    table = markdown_table(["Smell", "Faults found", "Untouched flagged", "Asked for, flagged"], rows)
    return f"{table}\nFaults by language: {dict(languages.most_common())}"


def speed(sessions: Sequence[Session]) -> str:
    detector = load_detector()

    def once() -> float:
        re.purge()
        start = time.process_time()
        for session in sessions:
            detector.detect(session)
        return len(sessions) / (time.process_time() - start)

    size = statistics.mean(sum(len(turn.prompt) + len(turn.reply) for turn in each.turns) for each in sessions)
    return (
        f"{statistics.median(once() for _ in range(7)):.0f} sessions a CPU second, of {size:,.0f} characters on average"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weights", action="store_true", help="print new weights, and what each signal is worth")
    add_arguments(parser)
    options = parser.parse_args()
    labelled = [each for each in read_labelled(options) if "smells" in each.labels]
    gold = gold_of(labelled)
    unsealed, sealed = ([each for each in gold if each.split == split] for split in ("train", "test"))
    if options.weights:
        print(fit_weights(examples_of(unsealed)))
        print(markdown_table(["Rule", "Signal", "Smells", "Cases", "Log loss without it"], list(worth(unsealed))))
        return
    if options.sealed:
        measured, detections = sealed, on_sealed(unsealed, sealed)
    else:
        measured, detections = unsealed, {"rules": cross_validated(unsealed)}
    detections["similarity"] = {each.session.id: by_similarity(each.session) for each in measured}
    corpus_of = {each.chat.id: each.corpus for each in labelled}
    print(f"All {len(measured)} chats, {sum(len(each.session.turns) for each in measured)} turns")
    print(accuracy(measured, detections))
    for corpus in dict.fromkeys(corpus_of[each.session.conversation_id] for each in measured):
        own = [each for each in measured if corpus_of[each.session.conversation_id] == corpus]
        print(f"{corpus}, {len(own)} chats", accuracy(own, detections), sep="\n")
    print(injected([each.chat for each in labelled if each.is_sealed == options.sealed]))
    print(speed([each.session for each in measured]))


if __name__ == "__main__":
    main()
