import hashlib
import io
import zipfile

import pytest
from django.utils import timezone

from annotator.rounds.actions import close_round
from annotator.rounds.suggestions import Suggested, offer_suggestions
from corpus.models import Release
from corpus.releases import freezing
from corpus.releases.actions import start_release
from ingest.models import Source
from ingest.samples.actions import draw_sample
from taxonomy.reconciliation.actions import make_taxonomy
from tests.annotator.builders_rounds import make_round, make_sessions, marked, rate_all
from tests.commands import smellsort
from tests.corpus.builders_releases import Exported, add_chats, add_round, both
from tests.scripted_model import ScriptedModel
from tests.taxonomy.builders_sorts import make_draft
from tests.team import client_for
from workspace.jobs.actions import resume_job
from workspace.jobs.workers import run_unclaimed_jobs


@pytest.fixture
def pilot(team):
    add_chats(team.project, ["a", "b", "c"])
    return add_round(team.project, "pilot", [row for key in "abc" for row in both(key, 2, "code_rollback", 1)])


def test_the_api_previews_freezes_and_serves_the_commands_own_bytes(team, pilot, tmp_path):
    client = client_for(team.owner)
    preview = client.post(team.url("api:release-preview"), {"rounds": [pilot.pk]}).json()
    assert not Release.objects.exists()
    assert client.post(team.url("api:release-list"), {"rounds": [pilot.pk], "name": "v1"}).status_code == 202
    run_unclaimed_jobs()

    [release] = client.get(team.url("api:release-list")).json()["results"]
    assert release["counts"] == preview
    packed = client.get(team.url("api:release-archive", release["id"], "public")).getvalue()
    assert hashlib.sha256(packed).hexdigest() == release["archives"][1]["sha256"]
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == Exported(tmp_path, "--public").files

    Source.objects.update(sharing="internal")
    assert "have become stricter" in client.get(team.url("release", release["id"])).text


def test_a_release_is_hidden_from_whoever_still_rates_in_it(team, tmp_path):
    round = make_round(team, name="pilot", sessions=3, raters=[team.annotator, team.owner], raters_per_session=1)
    rate_all(team.annotator, round, marked(1, "ambiguous_instruction"))
    Exported(tmp_path)
    client, pk = client_for(team.owner), Release.objects.get().pk

    for name in ("api:release-preview", "api:release-list"):
        assert client.post(team.url(name), {"rounds": [round.pk]}).status_code == 409
    urls = [team.url(name, pk) for name in ("release", "release-report", "api:release")]
    assert {client.get(url).status_code for url in [*urls, team.url("release-archive", pk, "public")]} == {404}
    close_round(actor=team.expert, round=round)
    assert {client.get(url).status_code for url in urls} == {200}


def test_a_job_that_breaks_off_leaves_no_release_and_can_be_resumed(team, pilot, monkeypatch):
    store = freezing._store_conversations

    def fill_the_disk(*arguments):
        store(*arguments)
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(freezing, "_store_conversations", fill_the_disk)
    job = start_release(project=team.project, actor=team.owner, rounds=[pilot])
    run_unclaimed_jobs()
    assert client_for(team.owner).get(team.url("api:release-list")).json()["results"] == []

    monkeypatch.undo()
    job.refresh_from_db()
    resume_job(actor=team.owner, job=job)
    run_unclaimed_jobs()
    assert Release.objects.get().conversations.count() == 3


def test_the_report_tells_how_the_sessions_were_drawn_and_rated(team, tmp_path):
    make_sessions(team.project, 5)
    team.project.sessions.update(is_current=True)
    sample = draw_sample(project=team.project, actor=team.expert, name="draw", size=2, seed=42)
    round = make_round(team, name="pilot", sessions=None, sample=sample)
    finding = Suggested(
        round.items.first().session.turns()[1], "must_not_violation", "It prints", "", "", earlier_turn=1
    )
    offer_suggestions(actor=team.expert, round=round, detector="rules", findings=[finding])
    for rater in (team.annotator, team.second_annotator):
        rate_all(rater, round, marked(2, "must_not_violation", earlier_turn=1))

    exported = Exported(tmp_path)

    report = exported.files["methods/report.md"].decode()
    for fact in (
        "“draw” holds 2 of 5 eligible",
        "with the seed 42",
        "| Conversations | 5 |",
        "| 2 annotators | 2 | 2 |",
    ):
        assert fact in report
    assert "the detector “rules”" in report and all(row["with_suggestions"] for row in exported.turns.values())
    notice = "saw a detector's suggestions"
    assert {"README.md", "methods/report.md"} <= set(exported.holding(notice)) and notice in exported.outcome.stderr
    for url in (team.url("round-agreement", round.pk), team.url("api:agreement")):
        assert "suggestions in view" in client_for(team.expert).get(url).text
    assert r"Must-Not Violate & 6 & 2 & 0 & 33.3\%" in exported.files["methods/tables.tex"].decode()
    assert {(row["sample"], row["inclusion_probability"]) for row in exported.turns.values()} == {("draw", 0.4)}
    assert not exported.holding("annotator-1")


def test_the_report_gives_the_prompts_and_settings_of_models_and_no_chat(team, tmp_path, monkeypatch):
    add_chats(team.project, {"a": [("Sort the wombats", "Done"), ("Again", "Done")]}, sharing="internal")
    with ScriptedModel({"sessions": [[1, 2]], "not_coding": []}) as server:
        server.make_default(monkeypatch)
        assert smellsort("split", "--project", "study", "--method", "llm", "--model", "splitter").status == 0
    table, told = tmp_path / "labels.csv", tmp_path / "prompt.txt"
    table.write_text("conversation_id,turn,annotator,label\na,1,judge,__none__")
    told.write_bytes("Température 0.\r\n<b>Find</b> smells. Ask ann@corp.io".encode("cp1252"))
    for _ in range(2):
        smellsort("labels", table, "--project", "study", "--round", "pilot", "--kind", "model", "--instructions", told)

    exported = Exported(tmp_path / "release", "--public")

    report = exported.files["methods/report.md"].decode()
    assert report.count("    Température 0.\n    <b>Find</b> smells. Ask ***********\n") == 1
    assert "&lt;b&gt;Find" in exported.files["methods/report.html"].decode()
    assert f"as splitter. It answered 1 call ({timezone.now():%Y-%m-%d}). Settings: temperature 0.0" in report
    assert server.requests[0].messages[0]["content"].splitlines()[0] in report
    assert not exported.holding("wombats")


def test_the_report_gives_the_card_sort_behind_the_taxonomy_without_naming_anyone(team, tmp_path):
    version = make_taxonomy(actor=team.expert, draft=make_draft(team), name="Ours", publish=True)
    add_chats(team.project, ["a"])
    add_round(team.project, "pilot", both("a", 2, version.codes.first().key))

    exported = Exported(tmp_path)

    report = exported.files["methods/report.html"].decode()
    assert "3 people sorted 6 cards" in report and "2 codes arose from 6 coded sessions" in report
    assert not exported.holding("annotator-1")
