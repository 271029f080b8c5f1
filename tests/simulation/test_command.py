import pytest

from ingest.models import Session
from simulation.models import Outcome, Run
from tests.commands import smellsort
from tests.scripted_model import KEY, bad_key, no_quota, outage
from tests.simulation.builders_runs import cast
from tests.simulation.builders_tasks import ADD, SUBTRACT, humaneval, own_task, wildbench, write_tasks
from workspace.models import Project, StoredReply

pytestmark = pytest.mark.django_db
PROMISED = ("model", "ince", "tasks", "unscored", "success_rate", "turns_to_success", "test_pass_rate")


def simulate(path, *arguments):
    return smellsort("simulate", path, *arguments, "--json")


def headline(outcome):
    return [[run[key] for key in PROMISED] for run in outcome.json["runs"]]


def open_ended(schema):
    if isinstance(schema, dict):
        if schema.get("type") in ("array", "string") and not {"maxItems", "maxLength", "enum"} & set(schema):
            yield schema
        for part in schema.values():
            yield from open_ended(part)


def test_direct_on_humaneval_makes_one_call_a_task(tmp_path, endpoint, sandbox):
    endpoint.script(lambda request: ADD if "number 1" in request.text else SUBTRACT)
    done = simulate(write_tasks(tmp_path, humaneval(1), humaneval(2)), "--model", "m", "--track", "direct")
    assert (done.status, headline(done), len(endpoint.requests)) == (0, [["m", False, 2, 0, 0.5, 1.0, 0.5]], 2)
    sessions = Session.objects.filter(project__name="simulations", is_current=True, conversation__model="m")
    assert sessions.filter(conversation__source__is_simulated=True).count() == 2
    assert endpoint.url in done.stderr


def test_feedback_with_a_model_for_each_role(tmp_path, endpoint):
    tasks = write_tasks(tmp_path, wildbench(1), wildbench(2, primary_tag="Math"))
    roles = ["--judge", "j", "--user", "u", "--agent", "a", "--seed", "7", "--max-turns", "3"]
    done = simulate(tasks, "--model", "weak", "--model", "bad", "--ince", *roles)
    assert headline(done) == [["weak", True, 1, 0, 1.0, 2.0, None], ["bad", True, 1, 0, 0.0, None, None]]
    assert {(each.model, each.schema) for each in endpoint.requests} == {
        *(("weak", None), ("bad", None), ("u", None), ("j", "Verdict")),
        *(("a", "Extraction"), ("a", "AuditWithExtraction"), ("a", "Review")),
    }
    assert {each.body["seed"] for each in endpoint.requests} == {7}
    recorded = Run.objects.first().provenance
    assert [each["model"] for each in recorded["models"]] == ["weak", "j", "u", "a"]
    assert endpoint.requests[0].messages[0]["content"] in [each["text"] for each in recorded["prompts"]]


@pytest.mark.parametrize("track", ["feedback", "interactive"])
def test_the_chat_has_a_token_limit_and_every_other_answer_a_schema_that_ends(tmp_path, endpoint, sandbox, track):
    simulate(write_tasks(tmp_path, own_task()), "--model", "weak", "--track", track, "--ince", "--reply-tokens", "99")
    structured = [each for each in endpoint.requests if each.schema]
    assert {each.body["max_tokens"] for each in endpoint.requests if not each.schema} == {99}
    assert {"AuditWithExtraction", "Review"} < {each.schema for each in structured}
    for request in structured:
        assert "max_tokens" not in request.body
        assert not list(open_ended(request.body["response_format"]))


def test_interactive_reports_by_level_and_domain_with_the_experience(tmp_path, endpoint, sandbox):
    tasks = write_tasks(tmp_path, own_task())
    [run] = simulate(tasks, "--model", "weak", "--track", "interactive").json["runs"]
    assert (run["tasks"], run["success_rate"], run["turns_to_success"]) == (2, 1.0, 2.0)
    assert (list(run["by_level"]), list(run["by_domain"])) == (["novice", "expert"], ["algorithmic"])
    assert {name: each["value"] for name, each in run["experience"]["novice"].items()} == {
        "turns": 2,
        "first_passing_turn": 2,
        "drawn_out": 0,
        "needless_questions": 0,
        "rating": 4,
    }
    assert "rating 4.00" in smellsort("simulate", tasks, "--model", "weak", "--track", "interactive").stdout


@pytest.mark.parametrize(
    ("answer", "options", "cause"),
    [(cast, ["--max-calls", "4"], "cap of 4"), (no_quota(), [], "no quota"), (bad_key(), [], "API key")],
)
def test_a_stopped_run_resumes_without_paying_twice(tmp_path, endpoint, answer, options, cause):
    tasks = write_tasks(tmp_path, wildbench(1), wildbench(2))
    endpoint.script(*[cast] * 4, answer)
    stopped = simulate(tasks, "--model", "weak", *options)
    assert (stopped.status, stopped.stdout) == (1, "")
    assert cause in stopped.stderr
    assert KEY not in stopped.stderr
    paid = StoredReply.objects.count()
    assert 0 < paid <= 4
    endpoint.script(cast)
    endpoint.requests.clear()
    assert headline(simulate(tasks, "--model", "weak")) == [["weak", False, 2, 0, 1.0, 2.0, None]]
    assert (len(endpoint.requests), Run.objects.count()) == (10 - paid, 1)
    simulate(tasks, "--model", "weak")
    assert (len(endpoint.requests), Run.objects.count()) == (20 - paid, 2)


def test_unscored_tasks_are_counted_apart_and_can_be_tried_again(tmp_path, endpoint):
    tasks = write_tasks(tmp_path, wildbench(1), wildbench(2, "UNLUCKY"))
    endpoint.script(lambda request: outage() if request.schema and "UNLUCKY" in request.text else cast(request))
    first = simulate(tasks, "--model", "good")
    assert headline(first) == [["good", False, 2, 1, 1.0, 1.0, None]]
    assert "1 unscored. Endpoint default answered HTTP 503" in first.stderr
    endpoint.script(cast)
    endpoint.requests.clear()
    assert headline(simulate(tasks, "--model", "good")) == [["good", False, 2, 0, 1.0, 1.0, None]]
    assert [request.schema for request in endpoint.requests] == ["Verdict"]
    assert (Outcome.objects.count(), Session.objects.filter(is_current=True).count()) == (2, 2)


def test_skipped_input_is_named(tmp_path, endpoint):
    done = simulate(write_tasks(tmp_path, wildbench(1), {"id": 2}, wildbench(3, checklist=[])), "--model", "good")
    assert (done.status, [skip["where"] for skip in done.json["skipped"]]) == (3, ["line 2", "task 3"])


def test_an_estimate_sends_nothing(tmp_path, endpoint):
    plan = simulate(write_tasks(tmp_path, wildbench(1)), "--model", "m", "--max-turns", "2", "--estimate").json
    assert (plan["calls"], plan["internal_sources"]) == (6, ["tasks.jsonl"])
    assert not endpoint.requests


def test_it_refuses_before_it_sends_or_stores_anything(tmp_path, endpoint, monkeypatch):
    tasks = write_tasks(tmp_path, humaneval(1))
    assert "suit these tasks: direct" in simulate(tasks, "--model", "m", "--track", "feedback").stderr
    assert simulate(tasks, "--model", "m", "--without", "audit").status == 2
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "bubblewrap" in simulate(tasks, "--model", "m").stderr
    for name in endpoint.environ:
        monkeypatch.delenv(name)
    refused = simulate(tasks, "--model", "m")
    assert (refused.status, "No model endpoint is configured" in refused.stderr) == (1, True)
    assert not endpoint.requests
    assert not Project.objects.exists()
