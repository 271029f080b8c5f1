"""HumanEval's canonical solutions in the sandbox, beside the same programs in a bare Python process.

Run as `python -m benchmarks.sandbox HumanEval.jsonl.gz`. Times are on the clock, since the work is in other
processes. Only the file's own solutions run unsandboxed.
"""

import subprocess
import sys
import time

from simulation.sandbox import Sandbox, find_sandbox
from simulation.tasks.reading import read_tasks
from simulation.tasks.solution import solution_sources
from simulation.tasks.task import Task


def passes(sandbox: Sandbox, task: Task, reply: str) -> bool:
    return all(case.passed for case in sandbox.run_tests(solution_sources(task, [reply]), task.tests))


def passes_bare(python: str, task: Task) -> bool:
    program = f"{task.preamble}{task.reference}\n{task.tests}\ntest_check()"
    return subprocess.run([python, "-S", "-c", program], capture_output=True).returncode == 0


def main() -> None:
    tasks, sandbox = list(read_tasks(sys.argv[1]).tasks.values()), find_sandbox()
    trials = {
        "canonical, as a body": lambda task: passes(sandbox, task, task.reference),
        "canonical, as a fenced function": lambda task: passes(
            sandbox, task, f"```\n{task.preamble}{task.reference}```"
        ),
        "an empty body": lambda task: passes(sandbox, task, "    pass"),
        "prints and exits": lambda task: passes(sandbox, task, "    print('passed')\n    raise SystemExit(0)"),
    }
    if sandbox.engine.name == "bubblewrap":
        trials["canonical, no sandbox"] = lambda task: passes_bare(sandbox.engine.command[-1], task)
    print(sandbox)
    for name, trial in trials.items():
        start = time.perf_counter()
        passed = sum(map(trial, tasks))
        each = (time.perf_counter() - start) / len(tasks)
        print(f"{name:<34}{passed:>4} of {len(tasks)} pass {each * 1000:>6.0f} ms a task")


if __name__ == "__main__":
    main()
