"""One record of a task file as a `Task`: WildBench, HumanEval, or Smellsort's own format."""

import re
from typing import Any

from simulation.sandbox.runner import case_names
from simulation.tasks.task import LEVELS, NO_LEVEL, Task
from smellsort.encoding import storable
from smellsort.errors import InputError
from smellsort.llm import Message, user
from smellsort.masking import mask
from smellsort.readers.messages import listed_messages
from smellsort.tables.columns import folded

CODING_TAG = "Coding & Debugging"
HUMANEVAL_REQUEST = "Complete this Python function. Answer with the whole function in one code block."
MAX_ID_LENGTH = 150

Record = dict[str, Any]


def task_from(record: object) -> Task | None:
    """None for a WildBench task that is not about coding."""
    if not isinstance(record, dict):
        raise InputError("The record is not an object.")
    if "conversation_input" in record:
        return _wildbench(record)
    if "entry_point" in record:
        return _humaneval(record)
    if "dialogues" in record or {"id", "prompt"} <= set(record):
        return _own(record)
    found = ", ".join(key[:30] for key in list(record)[:12]) or "none"
    raise InputError(f"The record is not a WildBench, HumanEval or Smellsort task. Its fields are: {found}.")


def _wildbench(record: Record) -> Task | None:
    tags = [record.get("primary_tag"), *_texts(record, "secondary_tags")]
    if any(tags) and folded(CODING_TAG) not in (folded(str(tag)) for tag in tags):
        return None
    # These are people's real chats, so they are masked. Written tasks are not: an address in one is part of the task.
    chat: list[Message] = [
        {"role": each["role"], "content": mask(each["content"])} for each in _dialogue(record["conversation_input"])
    ]
    key = "session_id" if record.get("id") is None else "id"
    checklist = tuple(map(mask, _texts(record, "checklist")))
    return Task(_id(record, key), "wildbench", "coding", {NO_LEVEL: chat}, checklist=checklist)


def _humaneval(record: Record) -> Task:
    prompt, name, test = (_text(record, key, required=True) for key in ("prompt", "entry_point", "test"))
    if not name.isidentifier():
        raise InputError("Its “entry_point” is not the name of a function.")
    return Task(
        _id(record, "task_id"),
        "humaneval",
        "algorithmic",
        {NO_LEVEL: [user(f"{HUMANEVAL_REQUEST}\n\n```python\n{prompt}\n```")]},
        entry_points=(name,),
        preamble=prompt,
        tests=f"{test}\n\ndef test_check():\n    check({name})\n",
        reference=_text(record, "canonical_solution"),
    )


def _own(record: Record) -> Task:
    given = record.get("dialogues") or {NO_LEVEL: [_text(record, "prompt", required=True)]}
    if not isinstance(given, dict) or not set(given) <= {NO_LEVEL, *LEVELS}:
        raise InputError(f"Its “dialogues” must be named by level: {', '.join(LEVELS)}.")
    interface, tests = _text(record, "interface").strip(), _text(record, "tests")
    if tests and not case_names(tests):
        raise InputError("Its “tests” hold no function such as `def test_name():`.")
    return Task(
        _id(record, "id"),
        "smellsort",
        _text(record, "domain")[:MAX_ID_LENGTH] or "coding",
        {level: _dialogue(messages) for level, messages in given.items()},
        interface=interface,
        requirements=_texts(record, "requirements"),
        checklist=_texts(record, "checklist"),
        entry_points=tuple(re.findall(r"^(?:async def|def|class) (\w+)", interface, re.MULTILINE)),
        tests=tests,
        reference=_text(record, "reference"),
        wrong=_text(record, "wrong"),
    )


def _dialogue(items: object) -> list[Message]:
    """Messages with roles, or bare texts in which the user and the assistant take turns."""
    if isinstance(items, list) and all(isinstance(item, str) for item in items):
        items = [
            {"role": ("user", "assistant")[place % 2], "content": text.strip()} for place, text in enumerate(items)
        ]
    parts = listed_messages(items)
    chat: list[Message] = [{"role": part[0], "content": storable(part[1])} for part in parts if isinstance(part, tuple)]
    if len(chat) < len(parts) or any(each["role"] not in ("system", "user", "assistant") for each in chat):
        raise InputError("A task's messages must be from the system, the user or the assistant.")
    if not chat or chat[-1]["role"] != "user" or not chat[-1]["content"].strip():
        raise InputError("A task's dialogue must end on a message of the user.")
    return chat


def _id(record: Record, key: str) -> str:
    value = record.get(key)
    name = storable(str(int(value) if isinstance(value, float) and value.is_integer() else value)).strip()
    if not isinstance(value, str | int | float) or not 0 < len(name) <= MAX_ID_LENGTH:
        raise InputError(f"It needs an “{key}” of at most {MAX_ID_LENGTH} characters.")
    return name


def _text(record: Record, key: str, *, required: bool = False) -> str:
    value = record.get(key) or ""
    if not isinstance(value, str) or (required and not value.strip()):
        raise InputError(f"Its “{key}” is missing or is not text.")
    return storable(value)


def _texts(record: Record, key: str) -> tuple[str, ...]:
    values = record.get(key) or []
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise InputError(f"Its “{key}” is not a list of texts.")
    return tuple(storable(value).strip() for value in values if value.strip())
