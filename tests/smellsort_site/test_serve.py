import re
import socket
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import requests
from django.core.management import get_commands

from smellsort_site.cli import COMMANDS
from tests.deployment import Deployment, wait_for
from tests.team import PASSWORD


def test_a_first_start_prints_the_link_that_makes_the_owner_and_a_restart_keeps_them_signed_in(laptop):
    server = laptop.serve()
    link = wait_for(lambda: re.search(r"http://\S+/link/\S+", server.output), "the link")[0]
    visitor = requests.Session()

    assert visitor.get(f"{laptop.url}/healthz").status_code == 200
    assert visitor.get(f"{laptop.url}/static/css/tokens.css").status_code == 200
    assert visitor.get(laptop.url, headers={"Host": "rebound.example"}).status_code == 400
    assert "URLconf" not in visitor.get(f"{laptop.url}/no-such-page").text
    visitor.get(link)
    form = {"username": "owner", "password": PASSWORD, "password_again": PASSWORD}
    visitor.post(link, form | {"csrfmiddlewaretoken": visitor.cookies["smellsort_csrf"]})
    children = wait_for(server.children, "the job process")
    server.popen.terminate()

    assert server.popen.wait() == 0
    assert not any(Path(f"/proc/{child}").exists() for child in children)
    assert stat.S_IMODE((laptop.home / "secret-key").stat().st_mode) == 0o600
    restarted = laptop.serve()
    assert "New project" in visitor.get(laptop.url).text
    assert "/link/" not in restarted.output


def test_a_port_in_use_is_named(laptop):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refusal = laptop.run("serve", "--no-browser", "--port", port, status=1)

    assert f"Cannot listen on 127.0.0.1, port {port}" in refusal.stderr


def test_the_deployment_check_is_clean_behind_tls(tmp_path):
    deployment = Deployment(tmp_path, SMELLSORT_URL="https://smellsort.example.org")

    assert "no issues" in deployment.run("check", "--deploy", "--fail-level", "WARNING").stdout


def test_help_lists_every_command_and_touches_no_data_folder(laptop, settings):
    ours = {name for name, app in get_commands().items() if app in settings.PROJECT_APPS}

    assert ours <= set(COMMANDS)
    assert "cardsort" in laptop.run("--help").stdout
    assert "There is no command 'improt'" in laptop.run("improt", status=2).stderr
    assert not laptop.home.exists()


def test_a_wrong_setting_is_named_without_a_traceback(tmp_path):
    refusal = Deployment(tmp_path, SMELLSORT_DATABASE_URL="mysql://x").run("resetlink", "x", status=1)

    assert refusal.stderr.startswith("Error: SMELLSORT_DATABASE_URL must start with")


def test_sqlite_is_copied_before_a_migration_and_newer_data_is_refused(laptop):
    laptop.enrol("study", "owner")
    laptop.run("migrate", "sessions", "zero")

    laptop.run("resetlink", "owner-0")

    (copy,) = (laptop.home / "backups").iterdir()
    with closing(sqlite3.connect(copy)) as before:
        assert before.execute("SELECT name FROM workspace_project").fetchall() == [("study",)]
        assert not before.execute("SELECT 1 FROM django_migrations WHERE app = 'sessions'").fetchall()
    with closing(sqlite3.connect(laptop.home / "smellsort.sqlite3")) as database, database:
        database.execute("INSERT INTO django_migrations VALUES (NULL, 'ingest', '0999_future', '2030-01-01')")
    assert "written by a newer Smellsort" in laptop.run("resetlink", "owner-0", status=1).stderr
