import pytest
from playwright.sync_api import expect

from annotator.adjudication.actions import give_verdict
from annotator.adjudication.queue import queue
from corpus.releases.gold import gold_sessions
from detectors.models import Evaluation, Run
from detectors.withdrawal import erase_source
from taxonomy.versions.queries import codebook_of, next_draft
from tests.browser import inspect
from tests.commands import smellsort
from tests.detectors.builders_judges import eager, judge
from tests.detectors.builders_studies import REPEATED, release_of, study
from tests.scripted_model import ScriptedModel, failure
from tests.team import client_for
from workspace.jobs.workers import run_unclaimed_jobs


@pytest.fixture
def server(monkeypatch):
    with ScriptedModel(judge(eager)) as scripted:
        scripted.make_default(monkeypatch)
        yield scripted


@pytest.fixture
def release(team):
    return study(team, 120)


def evaluate(*arguments):
    return smellsort("evaluate", "--project", "study", "--json", *arguments)


def tune(*arguments):
    return Evaluation.objects.get(pk=evaluate("--tune", "--model", "m", *arguments).json["id"])


def f1_by_version(team):
    progress = client_for(team.expert).get(team.url("api:tuning")).json()
    row = next(row for row in progress["codes"] if row["key"] == REPEATED)
    return [round(score["f1"]["value"], 2) for score in row["scores"]], progress["sessions"]


def test_a_mended_rule_reaches_the_next_version_and_no_test_chat_is_sent(team, release, server):
    first = tune()
    false_alarm = first.mistakes.first()
    url, expert = team.url("tuning-rule", first.pk, REPEATED), client_for(team.expert)
    seen = expert.get(url).context["form"].initial["seen"]
    assert (
        expert.post(
            f"{url}?for={false_alarm.pk}", {"definition": "STRICT.", "seen": seen}, format="multipart"
        ).status_code
        == 302
    )
    stale = expert.post(url, {"definition": "From an old tab.", "seen": seen}, format="multipart")
    assert "changed this rule meanwhile" in stale.text and "From an old tab." in stale.text

    second = tune()
    (before, after), _ = f1_by_version(team)
    assert before < after == 1 and not second.mistakes.exists()
    assert first.mistakes.get(pk=false_alarm.pk).remedy == "rule"
    assert "STRICT" not in codebook_of(release.version)[REPEATED].definition
    sent = " ".join(request.text for request in server.requests)
    held_out = [each.session.turns[0].prompt for each in gold_sessions(release) if each.split == "test"]
    assert held_out and not any(prompt in sent for prompt in held_out)


def test_thresholds_from_validation_are_used_on_the_test_split_whose_uses_are_counted(team, release, server):
    assert tune().result["thresholds"] == {REPEATED: 0.7}
    plain, tuned = evaluate("--model", "m").json, evaluate("--tuned", 1).json
    assert plain["all"]["codes"][REPEATED]["false_alarms"] > 0
    assert tuned["all"]["codes"][REPEATED]["f1"]["value"] == 1
    assert (plain["test_use"], tuned["test_use"], tuned["test_uses"]) == (1, 2, 2)

    client_for(team.owner).delete(team.url("api:evaluation", plain["id"]))
    evaluate("--split", "validation")
    assert "has been scored 3 times" in smellsort("evaluate", "--project", "study").stdout
    assert "was trained on" in evaluate("--tuned", 1, "--split", "validation").stderr
    assert "no tuning version 9" in evaluate("--tuned", 9).stderr
    assert evaluate("--tune", "--model", "m", "--split", "test").status == 2
    version = Evaluation.objects.get(tuning_number=1)
    assert client_for(team.owner).delete(team.url("api:evaluation", version.pk)).status_code == 409

    client_for(team.owner).post(team.url("api:detector-run-list"), {"detector": "llm", "tuned": version.pk})
    run_unclaimed_jobs()
    assert Run.objects.get().findings.filter(is_doubt=False).count() == 60


def test_an_example_is_shown_to_the_judge_and_leaves_the_scores(team, release, server):
    mistake = tune().mistakes.first()
    _, sessions = f1_by_version(team)
    for _ in range(2):
        client_for(team.expert).post(team.url("api:tuning-remedy", mistake.pk), {"remedy": "example", "why": "Mended."})
    key = mistake.turn.conversation.key
    [example] = [
        each for each in codebook_of(next_draft(team.project))[REPEATED].examples if each.conversation_id == key
    ]
    assert example.counter

    second = tune()
    assert '"why": "Mended."' in server.requests[-1].text
    assert not second.mistakes.filter(turn=mistake.turn).exists()
    (before, after), shared = f1_by_version(team)
    assert (before, shared) == (after, sessions - 1)

    erase_source(source=team.project.sources.get())
    second.refresh_from_db()
    assert "Mended." not in str(second.codebook)


def test_a_label_goes_back_to_adjudication_and_its_verdict_reaches_the_next_release(team, release, server):
    mistake, round = tune().mistakes.first(), release.rounds.get()
    for _ in range(2):
        client_for(team.expert).post(team.url("api:tuning-remedy", mistake.pk), {"remedy": "adjudication"})
    [state] = queue(round, team.expert, show="sent_back")
    assert (state.turn_id, state.item.comments.count()) == (mistake.turn_id, 1)
    assert "1 turn</a> came back" in client_for(team.expert).get(team.url("adjudication", round.pk)).text

    give_verdict(actor=team.expert, item=state.item, number=2, code_keys=[REPEATED], reason="The judge is right.")
    assert not list(queue(round, team.expert, show="sent_back"))
    [old], _ = f1_by_version(team)
    release_of(team, round)
    assert not tune().mistakes.filter(turn=mistake.turn).exists()
    (first, second), _ = f1_by_version(team)
    assert old < first == second


def test_the_second_call_turns_wrong_findings_into_doubts(team, release, server):
    checked = evaluate("--model", "m", "--check").json["all"]
    assert checked["codes"][REPEATED]["f1"]["value"] == 1
    assert 0 < sum(request.schema == "Checks" for request in server.requests) < checked["sessions"]
    assert "Only the llm detector" in evaluate("--check").stderr


def test_a_finding_whose_check_failed_is_unscored(team, release, server):
    server.script(lambda request: "No JSON." if "Another reader" in request.text else judge(eager)(request))
    outcome = evaluate("--model", "m", "--check")
    assert (outcome.status, outcome.json["all"]["codes"][REPEATED]["hits"]) == (3, 0)
    assert outcome.json["all"]["codes"][REPEATED]["unscored"] == outcome.json["failed"] > 0


def test_the_record_has_no_temperature_if_the_server_refused_it(team, release, server):
    refusal = failure(400, "Unsupported parameter: 'temperature'")
    server.script(lambda request: refusal if "temperature" in request.body else judge(eager)(request))
    for _ in ("paid", "from stored replies"):
        assert evaluate("--model", "m").json["detector"]["settings"]["temperature"] is None
    sent = client_for(team.owner).get(team.url("api:sending-list")).json()["results"][-1]["settings_sent"]
    assert sent == [{"model": "m", "response_format": "json_schema"}]


def test_a_release_with_no_validation_split_is_refused(team, server):
    study(team, 1)
    assert "no settled turn in a validation split" in evaluate("--tune", "--model", "m").stderr


def test_tuning_in_the_browser_with_a_drafted_rule(team, release, server, browser):
    def send():
        page.get_by_role("button", name="See what will be sent").click()
        page.get_by_role("button", name="Send and start").click()

    page = browser.page(team.owner, team.url("detector-list"))
    page.get_by_role("link", name="Tune the judge").click()
    page.get_by_role("link", name="Score a first version").click()
    page.get_by_label("Judge", exact=True).fill("m")
    send()
    page.get_by_role("button", name="Add as a counter-example").first.click()
    expect(page.get_by_text("Made an example")).to_be_visible()
    inspect(page, "tuning")
    page.get_by_role("link", name="Mend the rule", exact=True).last.click()
    page.get_by_role("link", name="Have the judge draft it").click()
    page.get_by_role("button", name="Send and start").click()
    expect(page.get_by_label("Definition")).to_have_value("STRICT wording.")
    assert "STRICT" not in codebook_of(next_draft(team.project))[REPEATED].definition
    inspect(page, "tuning-rule")
    page.get_by_role("button", name="Accept the wording").click()
    page.get_by_role("link", name="Score the next version").click()
    send()
    expect(page.get_by_text("The judge agrees with the gold")).to_be_visible()
    inspect(page, "tuning-second")
    page.get_by_role("link", name="Score it on the test split").click()
    send()
    expect(page.get_by_text("The test split has been scored 1 time")).to_be_visible()
    inspect(page, "evaluation-tuned")
