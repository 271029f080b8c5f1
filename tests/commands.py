"""Runs a `smellsort` command in the test's process and database."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass

from django.core.management import get_commands, load_command_class


@dataclass
class Outcome:
    status: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)

    @property
    def lines(self):
        return [json.loads(line) for line in self.stdout.split("\n") if line]


def smellsort(name, *arguments):
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", newline="\n", write_through=True) for _ in range(2))
    status = 0
    with redirect_stdout(out), redirect_stderr(err):
        try:
            load_command_class(get_commands()[name], name).run_from_argv(["smellsort", name, *map(str, arguments)])
        except SystemExit as stop:
            status = stop.code
    return Outcome(status, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())
