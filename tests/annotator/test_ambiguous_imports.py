"""Labels never land on a chat, a code or a rater by a guess."""

import pytest

from annotator.models import Rating, Round
from smellsort.codebook import Code, Codebook
from taxonomy.versions.actions import create_draft, publish
from tests.commands import smellsort
from tests.corpus.builders_releases import Exported, add_chats
from tests.ingest.builders_sources import chat, make_source
from tests.team import client_for

KEYS = [f"c{number}" for number in range(6)]


@pytest.fixture
def labels(team, tmp_path):
    def run(rows, *options, round="r"):
        (file := tmp_path / "labels.csv").write_text("\n".join(["conversation_id,turn,annotator,label", *rows]))
        return smellsort("labels", file, "--project", "study", "--round", round, "--json", *options)

    return run


def both(label):
    return [f"{key},2,{rater},{label}" for key in KEYS for rater in "AB"]


def test_a_second_set_of_codes_does_not_erase_the_first(team, labels, tmp_path):
    add_chats(team.project, KEYS)
    labels(both("code_rollback"), round="first")
    refused = labels(both("must_do_omission"), round="second")
    assert (refused.status, "--codes" in refused.stderr, Round.objects.count()) == (1, True, 1)
    assert labels(both("must_do_omission"), "--codes", "must_do_omission", round="second").status == 0
    turns = Exported(tmp_path / "gold", rounds=["first", "second"]).turns
    assert [sorted(row["labels"]) for row in turns.values()] == [["code_rollback", "must_do_omission"]] * 6


def test_an_id_that_two_files_share_needs_its_source(team, labels):
    for name in ("jan.jsonl", "feb.jsonl"):
        make_source(team.project, [chat("7", f"Asked in {name}", "Done.")], name)
    rows = ["7,1,A,ambiguous_instruction"]
    assert "--source" in labels(rows).stderr
    assert labels(rows, "--source", "feb.jsonl").status == 0
    assert Rating.objects.get().turn.prompt == "Asked in feb.jsonl"


def test_a_refused_or_previewed_import_changes_nothing(team, labels):
    add_chats(team.project, KEYS)
    assert "may be one rater" in labels(["c0,1,Raj,__none__", "c1,1,raj,__none__"]).stderr
    assert labels(["nowhere,1,A,__none__"]).status == 1
    assert labels(both("code_rollback"), "--dry-run").json["imported"] == 12
    project = team.project
    assert [rows.count() for rows in (project.taxonomy_versions, project.rounds, project.sessions)] == [0, 0, 0]


def test_a_name_that_two_codes_have_needs_the_key(team, labels):
    add_chats(team.project, KEYS)
    codes = [Code(top, top, codable=False) for top in "xy"] + [Code(f"{top}_other", "Other", top) for top in "xy"]
    publish(actor=None, version=create_draft(project=team.project, actor=None, book=Codebook("B", tuple(codes))))
    outcome = labels(["c0,1,A,Other", "c1,1,A,y_other"])
    assert (outcome.json["imported"], "x_other or y_other" in outcome.stderr) == (1, True)


def test_an_import_can_be_deleted_until_a_release_rests_on_it(team, labels, tmp_path):
    add_chats(team.project, KEYS)
    url = team.url("api:round", labels(both("code_rollback")).json["round_id"])
    assert Round.objects.get().items.order_by("position").first().position == 0
    assert [client_for(member).delete(url).status_code for member in (team.expert, team.owner)] == [409, 204]
    assert not Rating.objects.exists() and not team.project.members.filter(name="A").exists()
    url = team.url("api:round", labels(both("code_rollback")).json["round_id"])
    Exported(tmp_path / "gold", rounds=["r"])
    assert "A release rests" in client_for(team.owner).delete(url).data["detail"]
