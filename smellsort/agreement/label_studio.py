"""Label Studio's exports. Drafts, predictions and cancelled annotations are no ratings."""

import json
from typing import Any

from smellsort.encoding import storable, text_of
from smellsort.errors import InputError


def listed_choices(cell: str) -> tuple[str, ...]:
    """Its CSV has several choices as `{"choices": [...]}`. Empty for any other cell."""
    try:
        return _texts(json.loads(cell)["choices"]) if cell.startswith('{"choices"') else ()
    except (ValueError, TypeError, RecursionError):
        return ()


def read_annotations(content: bytes, name: str) -> list[tuple[object, object, tuple[str, ...]]]:
    """The task, rater and choices of each annotation. With several questions a choice is `question: choice`."""
    try:
        found = [
            (task["id"], _rater(annotation["completed_by"] or ""), _answers(annotation["result"]))
            for task in json.loads(text_of(content))
            for annotation in task["annotations"]
            if not annotation.get("was_cancelled")
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{name} is not Label Studio's JSON export: a list of tasks with annotations.") from None
    has_several = len({question for *_, answers in found for question, _ in answers}) > 1
    return [
        (task, rater, tuple(f"{question}: {choice}" if has_several else choice for question, choice in answers))
        for task, rater, answers in found
    ]


def _rater(completed_by: Any) -> object:
    return (completed_by.get("email") or completed_by["id"]) if isinstance(completed_by, dict) else completed_by


def _answers(results: Any) -> list[tuple[str, str]]:
    chosen = [each for each in results if each.get("type") == "choices"]
    questions = _texts(each["from_name"] for each in chosen)
    return [
        (question, choice)
        for question, each in zip(questions, chosen, strict=True)
        for choice in _texts(each["value"]["choices"])
    ]


def _texts(choices: Any) -> tuple[str, ...]:
    return tuple(storable(str(choice)).strip() for choice in choices)
