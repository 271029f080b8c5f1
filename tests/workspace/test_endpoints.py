import json

import pytest
from django.core import serializers
from django.template.loader import render_to_string

from smellsort.errors import RefusedError
from smellsort.llm import Estimate, NoEndpointError, map_concurrently, user
from tests.scripted_model import KEY, ScriptedModel, bad_key
from tests.team import client_for
from workspace.endpoints.actions import allow_sending, erase_replies
from workspace.endpoints.clients import JobModels
from workspace.endpoints.forms import Consent
from workspace.endpoints.plans import Cap, SentSource, make_plan
from workspace.endpoints.queries import reply_lines
from workspace.jobs.actions import enqueue
from workspace.jobs.run import job_kind
from workspace.jobs.workers import run_unclaimed_jobs
from workspace.models import Event, Job, StoredReply


@job_kind("example.shout")
def shout(run):
    client = JobModels(run.job).client("loud", purpose="shouting")
    replies = map_concurrently(lambda word: client.chat([user(word)]).text, ["a", "b", "c"], workers=1)
    return dict(replies)


@pytest.fixture
def server(monkeypatch):
    with ScriptedModel(lambda request: request.text.upper()) as server:
        server.make_default(monkeypatch)
        yield server


def plan(model="loud"):
    sources = [SentSource(7, "company logs", True), SentSource(8, "WildChat", False)]
    return make_plan(what="3 words", models={"shouter": model}, sources=sources, estimate=Estimate(3, 1200, 30))


def run(team, actor=None, model="loud", **cap):
    job = enqueue(project=team.project, actor=actor or team.owner, kind="example.shout", title="Shout", params={})
    allow_sending(job=job, plan=plan(model), cap=Cap(**cap))
    run_unclaimed_jobs()
    return Job.objects.get(pk=job.pk)


def test_a_job_stops_at_its_cap_and_resumes_without_paying_twice(team, server):
    job = run(team, max_calls=2)
    assert (job.state, job.error) == ("failed", "Stopped at the cap of 2 model calls.")
    owner = client_for(team.owner)
    assert "Paid for 2 calls (cap 2)" in owner.get(team.url("endpoint-list")).text
    owner.post(team.url("sending-resume", job.sending.pk), {"max_calls": 3}, format="multipart")
    run_unclaimed_jobs()
    job.refresh_from_db()
    assert (job.result, len(server.requests)) == ({"a": "A", "b": "B", "c": "C"}, 3)
    assert owner.get(team.url("api:sending-list")).json()["results"][0]["tokens"] == 45


def test_each_reply_is_on_record_until_its_source_is_erased(team, server):
    job = run(team)
    line = json.loads(next(reply_lines([job])))
    assert (line["request"]["messages"], line["text"], line["model"]) == ([user("a")], "A", "loud")
    assert line["created_at"]
    assert erase_replies(project=team.project, source_id=9) == 0
    assert erase_replies(project=team.project, source_id=7) == 3
    assert list(StoredReply.objects.values_list("request", "text")) == [({}, "")] * 3


def test_the_key_reaches_no_page_or_row(team, server):
    server.script(f"Your key is {KEY}", bad_key())
    assert "did not accept the API key" in run(team).error
    rows = serializers.serialize("json", [*Job.objects.all(), *StoredReply.objects.all(), *Event.objects.all()])
    pages = [client_for(team.owner).get(team.url(name)).text for name in ("endpoint-list", "api:endpoint-list")]
    assert all(server.url in text and KEY not in text for text in [rows, *pages])


def test_a_job_sends_only_where_an_owner_agreed(team, server):
    assert "was not started for loud" in run(team, model="quiet").error
    with pytest.raises(RefusedError, match="Only an owner"):
        run(team, actor=team.expert)
    assert not server.requests


def test_consent_is_to_the_plan_that_was_shown(rf, server):
    first = Consent(rf.post("/"))
    assert not first.covers(plan())
    shown = render_to_string("workspace/endpoints/consent.html", {"consent": first})
    assert all(part in shown for part in ("company logs", server.url, "1,230 tokens", plan().fingerprint))
    assert "WildChat" not in shown
    second = Consent(rf.post("/", {"accept": plan().fingerprint, "cap-max_calls": "5"}))
    assert second.covers(plan())
    assert second.cap == Cap(max_calls=5)
    assert not second.covers(plan("another"))


def test_without_an_endpoint_there_is_no_plan(team):
    with pytest.raises(NoEndpointError):
        plan()
    assert "No endpoint is configured" in client_for(team.owner).get(team.url("endpoint-list")).text
