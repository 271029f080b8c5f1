import pytest

from tests.commands import smellsort
from tests.corpus.builders_releases import add_chats, add_round, both


@pytest.fixture
def publish(db, tmp_path):
    def run(rows, *flags):
        path = tmp_path / "codes.csv"
        path.write_text(f"name,definition\n{rows}")
        return smellsort("taxonomy", path, "--project", "study", "--json", *flags)

    return run


def test_it_makes_the_project_and_the_same_file_again_changes_nothing(publish):
    first, second = publish("Loop,\nForget,").json, publish("Loop,\nForget,").json
    assert (first["version"], first["published"], first["codes"]) == (1, True, ["loop", "forget"])
    assert (second["version"], second["published"], second["changes"]) == (1, False, [])


def test_only_a_code_that_has_labels_needs_the_flag_to_be_retired(team, publish):
    publish("Loop,\nForget,\nRude,")
    add_chats(team.project, ["c"])
    add_round(team.project, "pilot", both("c", 1, "loop"))
    assert publish("Loop,\nForget,").json["version"] == 2

    refused = publish("Forget,")
    assert (refused.status, "“Loop” (loop)" in refused.stderr, "--retire" in refused.stderr) == (1, True, True)
    assert team.project.taxonomy_versions.count() == 2
    assert publish("Forget,", "--retire").json["version"] == 3


def test_new_rules_put_labels_in_doubt_unless_they_are_only_reworded(team, publish):
    publish("Loop,Old")
    add_chats(team.project, ["c"])
    add_round(team.project, "pilot", both("c", 1, "loop"))
    assert publish("Loop,New", "--reworded", "loop").stderr == ""
    assert "need another look" in publish("Loop,Newer").stderr
