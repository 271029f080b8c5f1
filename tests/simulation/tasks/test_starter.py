from collections import Counter

import pytest

from simulation.tasks.reading import read_tasks
from simulation.tasks.solution import solution_sources
from simulation.tasks.task import LEVELS

STARTER = read_tasks("starter")


def test_the_set_is_whole():
    assert not STARTER.skipped
    assert Counter(task.domain for task in STARTER.tasks.values()) == {"algorithmic": 12, "backend": 8}
    for task in STARTER.tasks.values():
        assert task.levels == list(LEVELS)
        assert task.requirements and task.checklist and task.entry_points


@pytest.mark.parametrize("task", STARTER.tasks.values(), ids=STARTER.tasks)
def test_the_reference_passes_and_the_plausible_mistake_fails(sandbox, task):
    def errors(code):
        return [case.error for case in sandbox.run_tests(solution_sources(task, [code]), task.tests)]

    assert set(errors(task.reference)) == {""}
    assert set(errors(task.wrong)) == {"", "AssertionError"}
