"""The `rules` detector on labelled chats beside a text-similarity rule, on injected faults, and its speed.

Run as `python -m benchmarks.rules CHATS LABELS`. LABELS has the columns of `smellsort labels`. A mark that every
rater made is a positive, and one that only some made is ignored.
"""

import argparse
import re
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from rapidfuzz import fuzz

from benchmarks.injected_faults import cases
from smellsort import Conversation, Session
from smellsort.codebook import builtin_codebook
from smellsort.detection import Detection, DetectorOptions, Finding, load_detector
from smellsort.detection.evaluation import Score, detect_gold, evaluate
from smellsort.detection.gold import GoldSession
from smellsort.readers import read_chats
from smellsort.tables import Column, markdown_table, read_table

CODES = [code.key for code in builtin_codebook().labels]


def read_gold(conversations: dict[str, Conversation], labels: Path) -> list[GoldSession]:
    votes: dict[str, dict[int, dict[str, set[str]]]] = defaultdict(lambda: defaultdict(lambda: defaultdict(set)))
    for row in read_table(labels, [Column(key) for key in ("conversation_id", "turn", "annotator", "label")]):
        votes[row["conversation_id"]][int(row["turn"])][row["annotator"]].add(row["label"])
    gold = []
    for name, turns in votes.items():
        answers = {(turn, code): {code in marks for marks in turns[turn].values()} for turn in turns for code in CODES}
        settled = {cell: said.pop() for cell, said in answers.items() if len(said) == 1}
        gold.append(GoldSession(conversations[name].session(turns), settled, "test"))
    return gold


def by_similarity(session: Session) -> Detection:
    """A reply is repetitive if it is 80% like the one before, by edit distance."""
    pairs = zip(session.turns, session.turns[1:], strict=False)
    found = [
        Finding(b.number, "repetitive_response", 1, a.number, "", "")
        for a, b in pairs
        if fuzz.ratio(a.reply, b.reply) >= 80
    ]
    return Detection({turn.number: frozenset(CODES) for turn in session.turns}, tuple(found))


def accuracy(gold: Sequence[GoldSession]) -> str:
    def scores(detections: dict[str, Detection]) -> list[Score]:
        result = evaluate(gold, detections, CODES)
        return [*result.codes.values(), result.micro]

    found = scores(detect_gold(load_detector(), gold))
    live = scores(detect_gold(load_detector("rules", DetectorOptions(live=True)), gold))
    baseline = scores({each.session.id: by_similarity(each.session) for each in gold})
    rows = [
        [code, own.support, f"{own.hits} of {own.hits + own.false_alarms}", str(own.f1), *map(_f1, others)]
        for code, own, others in zip([*CODES, "all nine (micro)"], found, zip(live, baseline, strict=True), strict=True)
    ]
    return markdown_table(["Smell", "Support", "Findings right", "F1", "Live", "Similarity"], rows)


def _f1(score: Score) -> str:
    return "–" if score.f1.value is None else f"{score.f1.value:.2f}"


def injected(conversations: Sequence[Conversation]) -> str:
    detector = load_detector()
    made: Counter[tuple[str, str]] = Counter()
    flagged: Counter[tuple[str, str]] = Counter()
    languages: Counter[str] = Counter()
    for case in (case for conversation in conversations for case in cases(conversation)):
        last = case.session.turns[-1].number
        made[case.code, case.kind] += 1
        languages[case.language] += case.kind == "fault"
        flagged[case.code, case.kind] += any(
            (f.turn, f.code) == (last, case.code) for f in detector.detect(case.session).findings
        )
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
    parser.add_argument("chats", type=Path)
    parser.add_argument("labels", type=Path)
    options = parser.parse_args()
    conversations = {each.id: each for each in read_chats(options.chats) if isinstance(each, Conversation)}
    gold = read_gold(conversations, options.labels)
    print(accuracy(gold), injected(list(conversations.values())), sep="\n\n")
    print("Labelled sessions:", speed([each.session for each in gold]))
    print("All conversations:", speed([each.session() for each in conversations.values()]))


if __name__ == "__main__":
    main()
