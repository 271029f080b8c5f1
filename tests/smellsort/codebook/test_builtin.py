import csv

from smellsort.codebook import builtin_codebook
from tests.needs import shared_data


def test_two_smells_are_about_the_prompt_and_seven_need_an_earlier_turn():
    book = builtin_codebook()
    assert [len(book.children(category.key)) for category in book.children()] == [2, 2, 5]
    kinds = [(code.applies_to, code.needs_earlier_turn) for code in book.labels]
    assert kinds == [("prompt", False)] * 2 + [("reply", True)] * 7


def test_every_smell_has_rules_an_example_and_a_counter_example():
    for code in builtin_codebook().labels:
        assert code.definition and code.use_when and code.avoid_when
        assert [(example.counter, example.model_written) for example in code.examples] == [(False, True), (True, True)]


def test_the_keys_are_those_of_the_reference_labels():
    with shared_data("labels/smells.csv").open(encoding="utf-8", newline="") as file:
        used = {row["label"] for row in csv.DictReader(file)} - {"__none__"}
    assert used == {code.key for code in builtin_codebook().labels}
