"""PostgreSQL and Redis servers of a test's own, which it may kill, and a small disk that it may fill."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path

import psycopg
import pytest
import redis

from tests.deployment import wait_for

IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def postgres_programs():
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return initdb and Path(initdb).parent


class Postgres:
    def __init__(self, programs, folder, *, is_durable=False):
        self.is_durable = is_durable
        self.programs, self.data, self.port = programs, folder / "data", free_port()
        # PostgreSQL refuses to run as root.
        self.user = "postgres" if IS_ROOT else None
        if self.user:
            shutil.chown(folder, self.user)
        self._run("initdb", "--no-sync", "--auth=trust", "--username=smellsort", "--encoding=UTF8", "--locale=C.UTF-8")
        self.control("start")

    def control(self, action):
        options = f"-p {self.port} -h 127.0.0.1 -k '' -c fsync={self.is_durable}"
        self._run("pg_ctl", "--wait", "--mode=immediate", "-l", self.data.parent / "log", "-o", options, action)

    def new_database(self):
        name = f"smellsort_{uuid.uuid4().hex}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def _url(self, database):
        return f"postgresql://smellsort@127.0.0.1:{self.port}/{database}"

    def _run(self, program, *arguments):
        command = [self.programs / program, "-D", self.data, *arguments]
        subprocess.run(command, user=self.user, cwd=self.data.parent, check=True, stdout=subprocess.DEVNULL)


class Redis:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)
        self.start()

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        wait_for(self._answers, "Redis")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        with suppress(redis.ConnectionError):
            return self.client.ping()
        return False


@pytest.fixture(scope="session")
def own_postgres():
    if not (programs := postgres_programs()):
        pytest.skip("needs PostgreSQL's server programs")
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(programs, Path(folder))
        yield server
        server.control("stop")


@pytest.fixture
def own_redis(tmp_path):
    if not shutil.which("redis-server"):
        pytest.skip("needs redis-server")
    server = Redis(tmp_path)
    yield server
    server.kill()


@pytest.fixture
def small_disk(tmp_path):
    folder = tmp_path / "disk"
    folder.mkdir()
    if not IS_ROOT or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", folder]).returncode:
        pytest.skip("needs root on Linux, to mount a small disk")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)
