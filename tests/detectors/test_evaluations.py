import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.models import Round, RoundRater
from corpus.releases.actions import start_release
from corpus.releases.gold import gold_sessions
from corpus.releases.queries import releases
from detectors.evaluations.scoring import raters_agreement
from detectors.evaluations.tables import printed
from detectors.models import Evaluation
from detectors.withdrawal import erase_source
from ingest.models import Session, Source
from tests.annotator.builders_labels import labelled_round
from tests.annotator.builders_rounds import make_round
from tests.commands import smellsort
from tests.detectors.builders_studies import REPEATED, add_sessions, evaluated, label, release_of, study
from tests.scripted_model import ScriptedModel
from tests.team import client_for
from workspace.jobs.foreground import run_in_foreground
from workspace.jobs.workers import run_unclaimed_jobs


def evaluate(*arguments):
    return smellsort("evaluate", "--project", "study", "--json", *arguments)


def test_training_and_scoring_from_the_command_line(team, tmp_path):
    release = study(team)
    rules = evaluate("--split", "all").json
    score = rules["headline"]["codes"][REPEATED]
    assert (score["support"], score["precision"]["value"], score["recall"]["value"]) == (12, 1, 0.5)
    assert rules["raters"][REPEATED][0]["kappa"]["value"] == 1
    assert rules["headline"]["codes"]["ambiguous_instruction"]["f1"]["reason"].startswith("Not covered")

    trained = smellsort("train", "--project", "study", "--out", tmp_path / "m.json", "--json").json
    assert [code["key"] for code in trained["codes"] if not code["not_covered"]] == [REPEATED]
    seen = {each.session.conversation_id for each in gold_sessions(release) if each.split != "test"}
    assert set(json.loads((tmp_path / "m.json").read_text())["trained_on"]) == seen
    assert evaluate("--detector", "learned").json["all"]["sessions"] == 24 - len(seen)
    refused = evaluate("--trained", "model-1", "--split", "all")
    assert refused.status == 1 and f"trained on {len(seen)} of these conversations" in refused.stderr

    folds = evaluate("--folds", 3, "--against", rules["id"]).json
    assert folds["headline"]["sessions"] == 24
    assert folds["comparison"]["codes"][-1]["difference"]["low"] > 0
    assert "Repetitive Response" in smellsort("evaluate", "--project", "study").stdout


def test_sessions_that_were_not_drawn_at_random_give_no_headline(team):
    add_sessions(team.project, 4)
    release_of(team, label(team, make_round(team, sessions=list(Session.objects.all()))))
    outcome = evaluate("--split", "all")
    assert outcome.json["headline"] is None and outcome.json["all"]["sessions"] == 4
    assert "No headline score" in outcome.stderr


def test_a_predictions_file_with_its_errors_and_tables(team):
    release = study(team, 4)
    rows = "".join(f"chat-{number},2,{REPEATED},=quoted\n" for number in (0, 2))
    client = client_for(team.expert)

    def upload(route="api:evaluation-predictions", **more):
        file = SimpleUploadedFile("theirs.csv", f"conversation_id,turn,smell,quote\n{rows}".encode())
        data = {"release": release.pk, "split": "all", "file": file, **more}
        return client.post(team.url(route), data, format="multipart")

    assert upload(was_trained=True).status_code == 409
    assert upload("evaluation-create-file").status_code == 302
    pk = upload().json()["id"]
    errors = client.get(team.url("api:evaluation-errors", pk)).json()["results"]
    assert {(each["conversation_id"], each["kind"]) for each in errors} == {
        ("chat-1", "miss"),
        ("chat-2", "false_alarm"),
    }
    assert (
        f'"headline","{REPEATED}","",2,1,1,1,0,0.5'.encode()
        in client.get(team.url("evaluation-file", pk, "csv")).content
    )
    assert "not covered" in client.get(team.url("evaluation-file", pk, "tex")).text

    assert "=quoted" in client.get(team.url("evaluation-errors", pk)).text
    erase_source(source=Source.objects.get())
    assert "=quoted" not in client.get(team.url("evaluation-errors", pk)).text


def test_a_judge_is_shown_no_test_conversation_as_an_example(team, monkeypatch):
    release = study(team, 12)
    with ScriptedModel({"turns": [{"turn": turn, "findings": []} for turn in (1, 2)]}) as server:
        server.make_default(monkeypatch)
        assert evaluate("--model", "judge", "--split", "all").status == 1 and not server.requests
        outcome = evaluate("--model", "judge")
    assert outcome.status == 0 and "Sending" in outcome.stderr
    shown = set(Evaluation.objects.get().profile["trained_on"])
    assert shown and shown <= {each.session.conversation_id for each in gold_sessions(release) if each.split == "train"}


def test_the_form_for_a_judge_shows_its_plan_and_keeps_to_the_cap(team, monkeypatch):
    release = study(team, 12)
    owner, url = client_for(team.owner), team.url("evaluation-create-llm")
    fields = {"release": release.pk, "split": "all", "model": "judge"}
    assert "No model endpoint" in evaluate("--detector", "llm").stderr
    assert "No model endpoint" in owner.post(url, fields, format="multipart").text
    with ScriptedModel({"turns": [{"turn": turn, "findings": []} for turn in (1, 2)]}) as server:
        server.make_default(monkeypatch)
        assert "was trained on" in owner.post(url, fields | {"examples": "on"}, format="multipart").text
        shown = owner.post(url, fields, format="multipart")
        plan = shown.context["consent"].plan
        assert (plan.estimate.calls, "chats from 0" in shown.text, Evaluation.objects.count()) == (12, True, 0)
        owner.post(url, fields | {"accept": plan.fingerprint, "cap-max_calls": 5}, format="multipart")
        run_unclaimed_jobs()
        job = Evaluation.objects.get().job
        assert ("cap of 5" in job.error, len(server.requests)) == (True, 5)
        owner.post(team.url("sending-resume", job.sending.pk), {"max_calls": 12}, format="multipart")
        run_unclaimed_jobs()
    evaluation = Evaluation.objects.get()
    assert (len(server.requests), evaluation.examples_from, evaluation.result["all"]["micro"]["misses"]) == (
        12,
        None,
        6,
    )
    assert len(owner.get(team.url("evaluation-file", evaluation.pk, "jsonl")).getvalue().splitlines()) == 12


def test_an_expert_who_still_rates_blind_sees_nothing_of_the_release(team):
    release = study(team, 4)
    evaluation = evaluated(release, split="all")
    client = client_for(team.expert)
    model = client.post(team.url("api:trained-model-list"), {"release": release.pk}).json()["id"]
    run_unclaimed_jobs()
    assert "No code has enough examples" in client.get(team.url("trained-model", model)).text

    Round.objects.update(closed_at=None)
    RoundRater.objects.create(round=Round.objects.get(), rater=team.expert)
    for name in ("evaluation", "evaluation-errors", "api:evaluation", "api:evaluation-errors"):
        assert client.get(team.url(name, evaluation.pk)).status_code == 404
    assert client.get(team.url("trained-model", model)).status_code == 404
    assert client.post(team.url("api:evaluation-list"), {"release": release.pk}).status_code == 400
    assert client.get(team.url("api:prevalence"), {"round": Round.objects.get().pk}).status_code == 400


@pytest.mark.parametrize("command", ["train", "evaluate"])
def test_without_a_release_a_command_says_how_to_get_one(team, command):
    outcome = smellsort(command, "--project", "study")
    assert outcome.status == 1 and "smellsort export" in outcome.stderr


@pytest.mark.parametrize(
    ("names", "shown", "header"),
    [(["Models", "People"], "People", "Raters' F1"), (["Models"], "Models", "Model raters' F1")],
)
def test_models_agreement_never_passes_for_the_peoples(team, names, shown, header):
    labelled_round(team.project, name="People", ann="- r r", bob="- r -")
    labelled_round(team.project, name="Models", kind="model", first="- r r", second="- r r")
    rounds = list(team.project.rounds.filter(name__in=names))
    run_in_foreground(start_release(project=team.project, actor=None, rounds=rounds, in_foreground=True))
    evaluation = evaluated(releases(team.project).get(), split="all")

    assert [each["round"] for each in raters_agreement(evaluation)["code_rollback"]] == [shown]
    assert header in printed(evaluation)[0]
