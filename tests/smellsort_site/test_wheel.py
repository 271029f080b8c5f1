"""The wheel, built through the sdist and run from another folder with the checkout out of reach."""

import site
import subprocess
import sys
import venv
import zipfile

import pytest
import requests

from tests.deployment import Deployment
from tests.needs import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


@pytest.fixture
def installed(wheel, tmp_path):
    """A new environment that borrows the dependencies of this one, so that nothing is downloaded."""
    venv.create(tmp_path / "venv")
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "venv/bin/python"]
    subprocess.run([*pip, "install", "--no-deps", "--no-index", "--no-compile", wheel], check=True, capture_output=True)
    (packages,) = (tmp_path / "venv").glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    with Deployment(tmp_path / "elsewhere", command=[tmp_path / "venv/bin/smellsort"]) as deployment:
        yield deployment


def test_the_wheel_holds_every_file_of_the_packages_and_their_assets(wheel, settings):
    folders = dict.fromkeys(("smellsort", *settings.PROJECT_APPS), "")
    folders |= {"templates": "smellsort_site/", "static": "smellsort_site/"}
    expected = {
        prefix + path.relative_to(ROOT).as_posix()
        for folder, prefix in folders.items()
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }

    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == expected


def test_the_installed_command_runs_the_chain_and_serves_its_pages(installed):
    installed.run("demo")
    (installed.folder / "chats.jsonl").write_text(installed.run("dump", "conversations", "--project", "demo").stdout)
    installed.run("import", "chats.jsonl", "--project", "mine")
    installed.run("split", "--project", "mine")
    sample = installed.run("sample", "--project", "mine", "--name", "pilot", "--size", 5, "--json").json
    installed.serve()

    assert len(sample["sessions"]) == 5
    assert "Welcome to Smellsort" in requests.get(installed.url).text
    assert requests.get(f"{installed.url}/static/vendor/htmx/htmx.min.js").status_code == 200
