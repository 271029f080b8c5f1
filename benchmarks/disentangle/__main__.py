"""The local splitter on labelled chats beside simple baselines, or its speed."""

import argparse
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from benchmarks.disentangle.baselines import ByTfidf, by_code_fence, by_keywords
from benchmarks.disentangle.cases import Case, by_corpus, cases_of, folds, splices
from benchmarks.disentangle.figures import Answers, Method, letters_of
from benchmarks.disentangle.fit import fit_weights
from benchmarks.labelled import add_arguments, conversations, read_labelled
from smellsort.chat import Turn
from smellsort.disentangle import UNSURE_BELOW, split_locally
from smellsort.disentangle.weights import Weights

FOLDS = 5
SPLICES = 500
_FIGURES = (
    ("Sessions made that are exactly right", Answers.sessions_right, ("code fence", "TF-IDF", "local")),
    ("Labelled sessions found exactly", Answers.sessions_found, ("code fence", "TF-IDF", "local")),
    ("Coding conversations found, F1", Answers.coding_found, ("keywords", "code fence", "local")),
    ("Single-session conversations left whole", Answers.left_whole, ("TF-IDF", "local")),
    ("The same, unsure rows left out", Answers.sure_ones_left_whole, ("TF-IDF", "local")),
    ("Splices recovered exactly", Answers.splices_recovered, ("TF-IDF", "local")),
    ("Changes between adjacent turns, F1", Answers.changes_found, ("TF-IDF", "local")),
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.disentangle", description=__doc__)
    parser.add_argument("chats", type=Path, nargs="?", help="a log file on which to measure the speed")
    parser.add_argument("--weights", action="store_true", help="fit on all the labels, and print the weights")
    add_arguments(parser)
    options = parser.parse_args()
    labelled = read_labelled(options)
    unsealed, sealed = (cases_of(each for each in labelled if each.is_sealed == wanted) for wanted in (False, True))
    if options.chats:
        print_speed(options.chats)
    elif options.weights:
        print(fit_weights(unsealed + sealed))
    elif options.sealed:
        print_quality([(unsealed, sealed)])
    else:
        print_quality([([case for case in unsealed if case not in fold], fold) for fold in folds(unsealed, FOLDS)])


def print_speed(chats: Path) -> None:
    count, seconds = 0, 0.0
    for chat in conversations(chats):
        start = time.process_time()
        split_locally(chat.turns)
        count, seconds = count + 1, seconds + time.process_time() - start
    print(f"{count:,} conversations, {count / seconds:,.0f} a second of CPU time")


def print_quality(parts: list[tuple[list[Case], list[Case]]]) -> None:
    """Each part is the cases to fit on, and those to measure on."""
    answers: dict[str, dict[str, Answers]] = defaultdict(lambda: defaultdict(Answers))
    calls: list[tuple[bool, bool]] = []
    for rest, held_out in parts:
        weights = fit_weights(rest)
        methods = {"keywords": by_keywords, "code fence": by_code_fence, "TF-IDF": ByTfidf(rest)}
        for corpus, cases in by_corpus(held_out).items():
            for name, method in (methods | {"local": _local(weights)}).items():
                answers[corpus][name].collect(method, cases, splices(cases, SPLICES // len(parts), seed=1))
        for case in held_out:
            split = split_locally(case.turns, weights)
            calls.append((split.confidence < UNSURE_BELOW, letters_of(split, case.turns) != case.letters))
    for corpus, own in answers.items():
        print(f"{corpus}, {len(own['local'].real)} conversations")
        for title, figure, names in _FIGURES:
            print(f"  {title:<42}", ", ".join(f"{name} {figure(own[name]):.3f}" for name in names))
    unsure, wrong, both = (sum(map(test, calls)) for test in (lambda call: call[0], lambda call: call[1], all))
    print(f"Unsure of {unsure} of {len(calls)} conversations, among them {both} of the {wrong} with a mistake")


def _local(weights: Weights) -> Method:
    def letters(turns: Sequence[Turn]) -> str:
        return letters_of(split_locally(turns, weights), turns)

    return letters


if __name__ == "__main__":
    main()
