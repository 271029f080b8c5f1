import pytest

from simulation.tasks.formats import task_from
from simulation.tasks.reading import read_tasks
from simulation.tasks.solution import solution_sources
from tests.needs import shared_data
from tests.simulation.builders_tasks import ADD, SUBTRACT, humaneval


def passes(sandbox, task, *replies):
    return all(case.passed for case in sandbox.run_tests(solution_sources(task, replies), task.tests))


@pytest.mark.parametrize(
    "replies",
    [
        [f"Here:\n{ADD}\nUse it so:\n```python\na = int(input())\nprint(add(a, 2))\n```\n```bash\npython add.py\n```"],
        ["def add(a, b):\n    return math.floor(a + b)"],
        ["    total = a + b\n    return total"],
        ["total = a + b\n    return total"],
        ["```python\ntotal = a + b\nreturn total\n```"],
        ["```python\nfrom __future__ import annotations\ndef add(a: X, b):\n    return a + b"],
        ["1. The code:\n   ```python\n   def add(a, b):\n       return a + b\n   ```"],
        [
            "```\nimport operator\n```\n```py\ndef plus(a, b): return operator.add(a, b)\n```",
            "def add(a, b): return plus(a, b)",
        ],
        [SUBTRACT, ADD, "You are welcome."],
    ],
)
def test_the_solution_is_found_however_it_is_presented(sandbox, replies):
    assert passes(sandbox, task_from(humaneval(1)), *replies)


@pytest.mark.parametrize("replies", [[ADD, SUBTRACT], ["All tests passed."], [""], ["```js\nconst add = 1\n```"]])
def test_a_wrong_or_missing_solution_fails(sandbox, replies):
    assert not passes(sandbox, task_from(humaneval(1)), *replies)


def test_humaneval_runs_as_it_is(sandbox):
    tasks = read_tasks(shared_data("tasks/HumanEval.jsonl.gz")).tasks
    assert len(tasks) == 164
    for task in (tasks[f"HumanEval/{number}"] for number in (0, 10, 32, 38, 115, 162)):
        assert passes(sandbox, task, task.reference)
        assert passes(sandbox, task, f"```python\n{task.preamble}{task.reference}```")
        assert not passes(sandbox, task, "    pass")
