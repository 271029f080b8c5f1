import zipfile

import pytest

from tests.deployment import Deployment
from tests.smellsort_site.study import Study

# Everything that a team would compare after moving, printed by one process.
OUTPUTS = """
import hashlib, json, tempfile
from pathlib import Path
from annotator.models import Round
from tests.commands import smellsort

def printed(*arguments):
    outcome = smellsort(*arguments)
    assert outcome.status == 0 and outcome.stdout, outcome.stderr
    return outcome.stdout

labelled = Round.objects.get(project__name="demo", name="Blind labelling")
round = ("--project", "demo", "--round", labelled.name)
found = {what: printed("dump", what, "--project", "demo") for what in ("conversations", "sessions")}
found["agreement"] = printed("agreement", *round, "--json")
with tempfile.TemporaryDirectory() as folder:
    printed("export", *round, "--out", folder)
    for path in filter(Path.is_file, Path(folder).rglob("*")):
        found[path.relative_to(folder).as_posix()] = hashlib.sha256(path.read_bytes()).hexdigest()
print(json.dumps(found))
"""


def tables(backup):
    with zipfile.ZipFile(backup) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """A home with the demo, what its commands print, and its backup."""
    deployment = Deployment(tmp_path_factory.mktemp("demo"))
    deployment.run("demo")
    outputs = deployment.python(OUTPUTS)
    deployment.run("backup", "demo.zip")
    return deployment, outputs, deployment.folder / "demo.zip"


def test_a_study_moves_from_a_laptop_to_a_server_and_back_unchanged(demo, team_server, laptop):
    _, outputs, backup = demo

    team_server.run("restore", backup)
    team_server.run("backup", "server.zip")
    laptop.run("restore", team_server.folder / "server.zip")

    assert "data/train.parquet" in outputs
    assert team_server.python(OUTPUTS) == outputs
    assert laptop.python(OUTPUTS) == outputs
    assert team_server.enrol("a new project", "owner")


def test_a_restore_changes_no_cell(demo, laptop):
    laptop.run("restore", demo[2])
    laptop.run("backup", "again.zip")

    assert tables(laptop.folder / "again.zip") == tables(demo[2])


def test_a_backup_while_people_work_holds_all_that_was_saved_before_it(laptop, team_server):
    laptop.serve()
    study = Study(laptop)
    with study.at_work():
        labelled, moved = list(study.labelled), list(study.moved)
        laptop.run("backup", "live.zip")

    team_server.run("restore", laptop.folder / "live.zip")
    team_server.serve()

    assert study.failures == []
    for person in (*study.annotators, study.sorter):
        person.deployment = team_server
    study.labelled, study.moved = labelled, moved
    study.assert_nothing_is_lost()


@pytest.mark.slow
def test_neither_command_overwrites(demo):
    deployment, _, backup = demo
    (deployment.folder / "thesis.txt").write_text("Years of work")

    assert "never overwrites" in deployment.run("restore", backup, status=1).stderr
    assert "is not a backup" in deployment.run("backup", "thesis.txt", status=1).stderr
    assert (deployment.folder / "thesis.txt").read_text() == "Years of work"


def test_a_damaged_backup_restores_nothing_and_a_whole_one_then_does(demo, laptop):
    whole = demo[2].read_bytes()
    (laptop.folder / "cut.zip").write_bytes(whole[: len(whole) // 2])
    with zipfile.ZipFile(demo[2]) as archive:
        middle = archive.getinfo("tables/annotator.mark.jsonl").header_offset + 300
    (laptop.folder / "flipped.zip").write_bytes(whole[:middle] + b"\xff" * 20 + whole[middle + 20 :])

    assert "cut off" in laptop.run("restore", "cut.zip", status=1).stderr
    assert "is damaged" in laptop.run("restore", "flipped.zip", status=1).stderr
    assert laptop.count("workspace_project") == 0
    assert "1 project" in laptop.run("restore", demo[2]).stdout


def test_a_backup_from_a_newer_version_is_refused(demo, laptop):
    with zipfile.ZipFile(laptop.folder / "newer.zip", "w") as archive:
        for name, content in tables(demo[2]).items():
            archive.writestr(name, content.replace(b'"0001_initial"', b'"0999_future"', 1))

    assert "newer Smellsort" in laptop.run("restore", "newer.zip", status=1).stderr
