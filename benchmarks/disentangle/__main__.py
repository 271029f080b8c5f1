import argparse
import random
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from benchmarks.disentangle.baselines import ByTfidf, by_code_fence, by_keywords
from benchmarks.disentangle.cases import Case, conversations, folds, read_cases, splices
from benchmarks.disentangle.figures import Answers, Method, letters_of
from benchmarks.disentangle.fit import fit_weights
from smellsort.chat import Turn
from smellsort.disentangle import UNSURE_BELOW, split_locally
from smellsort.disentangle.weights import Weights

FOLDS = 5
SPLICES_A_FOLD = 100


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.disentangle")
    parser.add_argument("chats", type=Path, help="a log file")
    parser.add_argument("labels", type=Path, nargs="?", help="conversation_id,threads,unsure; without it, the speed")
    parser.add_argument("--weights", action="store_true", help="fit on all the labels, and print the weights")
    parser.add_argument("--shuffle", type=int, metavar="SEED", help="deal the conversations into other folds")
    options = parser.parse_args()
    if not options.labels:
        print_speed(options.chats)
    elif options.weights:
        print(fit_weights(read_cases(options.chats, options.labels)))
    else:
        cases = read_cases(options.chats, options.labels)
        if options.shuffle is not None:
            random.Random(options.shuffle).shuffle(cases)
        print_quality(cases)


def print_speed(chats: Path) -> None:
    count, seconds = 0, 0.0
    for chat in conversations(chats):
        start = time.process_time()
        split_locally(chat.turns)
        count, seconds = count + 1, seconds + time.process_time() - start
    print(f"{count:,} conversations, {count / seconds:,.0f} a second of CPU time")


def print_quality(cases: list[Case]) -> None:
    answers: dict[str, Answers] = defaultdict(Answers)
    calls: list[tuple[bool, bool]] = []
    for held_out in folds(cases, FOLDS):
        rest = [case for case in cases if case not in held_out]
        weights = fit_weights(rest)
        methods = {"keywords": by_keywords, "code fence": by_code_fence, "TF-IDF": ByTfidf(rest)}
        for name, method in (methods | {"local": _local(weights)}).items():
            answers[name].collect(method, held_out, splices(held_out, SPLICES_A_FOLD, seed=1))
        for case in held_out:
            split = split_locally(case.turns, weights)
            calls.append((split.confidence < UNSURE_BELOW, letters_of(split, case.turns) != case.letters))
    for title, figure, names in (
        ("Coding conversations found, F1", Answers.coding_found, ("keywords", "code fence", "local")),
        ("Single-session conversations left whole", Answers.left_whole, ("TF-IDF", "local")),
        ("The same, unsure rows left out", Answers.sure_ones_left_whole, ("TF-IDF", "local")),
        ("Splices recovered exactly", Answers.splices_recovered, ("TF-IDF", "local")),
        ("Changes between adjacent turns, F1", Answers.changes_found, ("TF-IDF", "local")),
    ):
        print(f"{title:<42}", ", ".join(f"{name} {figure(answers[name]):.3f}" for name in names))
    unsure, wrong, both = (sum(map(test, calls)) for test in (lambda call: call[0], lambda call: call[1], all))
    print(f"Unsure of {unsure} of {len(calls)} conversations, among them {both} of the {wrong} with a mistake")


def _local(weights: Weights) -> Method:
    def letters(turns: Sequence[Turn]) -> str:
        return letters_of(split_locally(turns, weights), turns)

    return letters


if __name__ == "__main__":
    main()
