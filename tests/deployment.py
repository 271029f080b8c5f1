"""Smellsort as its users run it: real processes on a home of their own, reached over loopback."""

import json
import os
import re
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import psycopg
import requests

from tests.commands import Outcome

MANAGE = [sys.executable, str(Path(__file__).resolve().parent.parent / "manage.py")]

# Accounts with tokens and no passwords, since hashing fifty passwords would take most of a test's time.
ENROL = """
import json
from workspace.home import prepare_home
from workspace.models import Role, User
from workspace.projects.actions import add_member, get_or_create_project
from workspace.tokens.actions import create_token
prepare_home()
project = get_or_create_project(name={project!r})
users = [User.objects.create(username=f"{role}-{{number}}") for number in range({count})]
members = [add_member(project=project, user=user, role=Role({role!r})) for user in users]
print(json.dumps([[member.pk, create_token(user=member.user, name="test")[1]] for member in members]))
"""


def wait_for(condition, what, seconds=120):
    """The first true value of `condition()`. The limit only ends a test that hangs."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return value


@dataclass
class Process:
    popen: subprocess.Popen
    log: Path

    @property
    def output(self):
        return self.log.read_text("utf-8")

    def children(self, running=""):
        listing = subprocess.run(["ps", "-Aww", "-o", "pid=,ppid=,args="], capture_output=True, text=True, check=True)
        rows = (line.split(maxsplit=2) for line in listing.stdout.splitlines())
        return [int(pid) for pid, parent, command in rows if int(parent) == self.popen.pid and running in command]

    def kill(self):
        """`kill -9` of the process and all that it started."""
        with suppress(ProcessLookupError):
            os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()


class Deployment:
    def __init__(self, folder, command=MANAGE, **settings):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.command = command
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("SMELLSORT_", "OPENAI_", "DJANGO_", "PYTHONPATH"))
        }
        self.environment = {**inherited, "SMELLSORT_HOME": str(self.folder / "home"), **settings}
        self.home = Path(self.environment["SMELLSORT_HOME"])
        self.url = None
        self._processes = []

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        for process in self._processes:
            process.kill()

    def run(self, *arguments, status=0):
        command = [*self.command, *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, cwd=self.folder, capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stderr
        return Outcome(done.returncode, done.stdout, done.stderr)

    def python(self, code):
        """What the code prints, read as JSON."""
        return json.loads(self.run("shell", "--no-imports", "-c", code).stdout)

    def count(self, rows):
        """Asks the database itself, which answers when the server is dead. `rows` is what follows FROM."""
        url = self.environment.get("SMELLSORT_DATABASE_URL")
        database = psycopg.connect(url) if url else sqlite3.connect(self.home / "smellsort.sqlite3", timeout=60)
        with closing(database):
            return database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]

    def start(self, *arguments):
        log = self.folder / f"{arguments[0]}-{len(self._processes)}.log"
        with log.open("wb") as output:
            popen = subprocess.Popen(
                [*self.command, *map(str, arguments)],
                env=self.environment,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        self._processes.append(Process(popen, log))
        return self._processes[-1]

    def serve(self):
        server = self.start("serve", "--no-browser", "--port", 0)

        def address():
            assert server.popen.poll() is None, server.output
            return re.search(r"is at (http://127\.0\.0\.1:\d+)/", server.output)

        self.url = wait_for(address, "the server")[1]
        return server

    def enrol(self, project, role, count=1):
        found = self.python(ENROL.format(project=project, role=role, count=count))
        return [ApiUser(self, project, member_id, token) for member_id, token in found]


class ApiUser:
    """A member who calls the project's API routes, at whatever address the deployment has now."""

    def __init__(self, deployment, project, member_id, token):
        self.deployment, self.project, self.member_id, self.token = deployment, project, member_id, token
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.headers["Authorization"] = f"Bearer {token}"

    def another_tab(self):
        """The same member, for another thread."""
        return ApiUser(self.deployment, self.project, self.member_id, self.token)

    def request(self, method, path, **options):
        url = f"{self.deployment.url}/api/v1/projects/{self.project}/{path}"
        return self.session.request(method, url, timeout=120, **options)

    def call(self, method, path, body=None, **options):
        response = self.request(method, path, json=body, **options)
        assert response.ok, f"{method} {path}: {response.status_code} {response.text[:500]}"
        return response.json() if response.content else None

    def finished(self, job_id):
        def ended():
            job = self.call("GET", f"jobs/{job_id}/")
            return job["state"] not in ("queued", "running") and job

        return wait_for(ended, f"job {job_id}")
