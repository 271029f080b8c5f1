import json

from django.core.files.uploadedfile import SimpleUploadedFile

from ingest.explore.filters import Filters, filtered_sessions
from simulation.models import Outcome, Run
from simulation.runs.actions import erase_transcripts
from tests.scripted_model import failure, outage
from tests.simulation.builders_runs import cast, make_runs
from tests.simulation.builders_tasks import own_task, wildbench
from tests.team import client_for
from workspace.endpoints.actions import erase_replies
from workspace.jobs.workers import run_unclaimed_jobs
from workspace.models import StoredReply


def test_a_run_by_the_api_from_upload_to_files(team, endpoint):
    owner = client_for(team.owner)
    upload = SimpleUploadedFile("wild.json", json.dumps([wildbench("=1+1")]).encode())
    file = owner.post(team.url("api:task-file-list"), {"file": upload}, format="multipart").json()
    asked = {"tasks": str(file["id"]), "models": ["weak"], "max_turns": 2}
    assert owner.post(team.url("api:simulation-plan"), asked).json()["internal_sources"] == ["wild.json"]
    assert not endpoint.requests
    endpoint.script(outage())
    [run] = owner.post(team.url("api:simulation-list"), asked).json()
    assert owner.post(team.url("api:simulation-continue", run["id"])).status_code == 409
    run_unclaimed_jobs()
    assert owner.get(team.url("api:simulation-report", run["id"])).json()["success_rate"] is None
    assert "Try it now" in owner.get(team.url("simulation", run["id"])).text
    endpoint.script(cast)
    owner.post(team.url("api:simulation-continue", run["id"]))
    run_unclaimed_jobs()
    assert owner.get(team.url("api:simulation-report", run["id"])).json()["success_rate"] == 1
    assert b'"solved",2' in owner.get(team.url("simulation-file", run["id"], "outcomes.csv")).content
    lines = list(owner.get(team.url("simulation-file", run["id"], "replies.jsonl")).streaming_content)
    assert [json.loads(line)["purpose"] for line in lines] == ["model", "judge", "user", "model", "judge"]
    assert owner.delete(team.url("api:task-file", file["id"])).status_code == 409


def test_withdrawing_transcripts_erases_what_quotes_them_and_keeps_the_figures(team, endpoint):
    [run] = make_runs(team, [wildbench(1)], "weak", arm="ince")
    erase_transcripts(source=run.source)
    erase_replies(project=team.project, source_id=run.source_id)
    outcome = Outcome.objects.get()
    assert (outcome.steps, outcome.state, outcome.turns) == ([], "solved", 2)
    assert not StoredReply.objects.exclude(text="").exists()
    assert client_for(team.owner).get(team.url("simulation-transcript", outcome.pk)).status_code == 200


def test_a_run_goes_with_its_source(team, endpoint):
    [run] = make_runs(team, [wildbench(1)], "good")
    run.source.delete()
    assert not Run.objects.exists()


def test_the_interactive_tracks_pages_show_the_experience_and_the_tests(team, endpoint, sandbox):
    [run] = make_runs(team, [own_task()], "weak", track="interactive")
    expert = client_for(team.expert)
    overview = expert.get(team.url("simulation", run.pk)).text
    assert all(part in overview for part in ("Novice user", "Needless questions", "bubblewrap"))
    transcript = expert.get(team.url("simulation-transcript", run.outcomes.first().pk)).text
    assert all(part in transcript for part in ("It REQUIRES-SUM.", "2 of 2 passed"))


def test_transcripts_stay_out_of_samples_unless_they_are_chosen(team, endpoint):
    [run] = make_runs(team, [wildbench(1)], "weak")
    assert not filtered_sessions(team.project, Filters()).exists()
    assert filtered_sessions(team.project, Filters(source=run.source_id)).count() == 1


def test_a_run_records_the_settings_that_were_sent(team, endpoint):
    refusal = failure(400, "Unsupported parameter: 'temperature'")
    endpoint.script(
        lambda request: refusal if request.model == "good" and "temperature" in request.body else cast(request)
    )
    [run] = make_runs(team, [wildbench(1)], "good", judge="j", user="u")
    run.refresh_from_db()
    sent = run.provenance["settings_sent"]
    assert (sent["model"], sent["judge"]["temperature"]) == ({"model": "good", "seed": 1}, 0)
