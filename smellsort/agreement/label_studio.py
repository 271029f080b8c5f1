"""Label Studio's exports. Drafts, predictions and cancelled annotations are no ratings."""

from collections.abc import Sequence
from typing import Any

from smellsort.encoding import storable
from smellsort.errors import InputError


def is_task(record: object) -> bool:
    return isinstance(record, dict) and "annotations" in record and "id" in record


def annotation_rows(tasks: Sequence[Any], name: str) -> list[tuple[str, dict[str, Any]]]:
    """Each annotation with its place and its task's data. With several questions a choice is `question: choice`."""
    try:
        found = [
            (task, _rater(annotation["completed_by"] or ""), _answers(annotation["result"]))
            for task in tasks
            for annotation in task["annotations"]
            if not annotation.get("was_cancelled")
        ]
        has_several = len({question for *_, answers in found for question, _ in answers}) > 1
        rows = []
        for task, rater, answers in found:
            labels = [f"{question}: {choice}" if has_several else choice for question, choice in answers]
            own = {"item": task["id"], "annotator": rater, "label": labels}
            rows.append((f"task {task['id']}", own | task.get("data", {}) | own))
    except (LookupError, TypeError, AttributeError):
        raise not_an_export(name) from None
    return rows


def not_an_export(name: str) -> InputError:
    return InputError(f"{name} is not Label Studio's JSON export: a list of tasks with annotations.")


def _rater(completed_by: Any) -> object:
    return (completed_by.get("email") or completed_by["id"]) if isinstance(completed_by, dict) else completed_by


def _answers(results: Any) -> list[tuple[str, str]]:
    chosen = [each for each in results if each.get("type") in ("choices", "rating")]
    questions = _texts(each["from_name"] for each in chosen)
    return [
        (question, choice)
        for question, each in zip(questions, chosen, strict=True)
        for choice in _texts(each["value"]["choices"] if each["type"] == "choices" else [each["value"]["rating"]])
    ]


def _texts(choices: Any) -> tuple[str, ...]:
    return tuple(storable(str(choice)).strip() for choice in choices)
