import json

ADD = "```python\ndef add(a, b):\n    return a + b\n```"
SUBTRACT = ADD.replace("+", "-")


def humaneval(number):
    return {
        "task_id": f"Sums/{number}",
        "prompt": f'import math\n\ndef add(a, b):\n    """Sum number {number}."""\n',
        "entry_point": "add",
        "canonical_solution": "    return a + b\n",
        "test": "def check(candidate):\n    assert candidate(2, 3) == 5\n",
    }


def wildbench(key, request="Write a function that adds.", **fields):
    return {
        "id": key,
        "conversation_input": [
            {"role": "user", "content": "Hello", "toxic": False},
            {"role": "assistant", "content": "Hello."},
            {"role": "user", "content": request},
        ],
        "checklist": ["Is it CHECKED-FIRST?", "Is it CHECKED-SECOND?"],
        "primary_tag": "Coding & Debugging",
        "secondary_tags": [],
    } | fields


def own_task(key="add"):
    return {
        "id": key,
        "domain": "algorithmic",
        "interface": "def add(a, b)",
        "requirements": ["It REQUIRES-SUM.", "It REQUIRES-ZERO.", "It REQUIRES-SPEED."],
        "checklist": ["Is it CHECKED-FIRST?", "Is it CHECKED-SECOND?"],
        "tests": "def test_HIDDEN_sum():\n    assert add(2, 3) == 5\n\ndef test_zero():\n    assert add(2, 0) == 2\n",
        "reference": "def add(a, b):\n    return sum([a, b])  # REFERENCE\n",
        "dialogues": {
            "novice": ["Combine two numbers.", "How?", "Add them."],
            "expert": ["Binary op.", "Which?", "Sum."],
        },
    }


def verdict(*met, score=4):
    return {f"item_{number}_met": each for number, each in enumerate(met, 1)} | {"lacking": "LACKING", "score": score}


def write_tasks(folder, *records):
    path = folder / "tasks.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path
