import re

import pytest

from ingest.models import Split
from ingest.sessions.actions import review_split
from tests.commands import smellsort
from tests.ingest.builders_sessions import all_sessions, make_chat, split
from tests.scripted_model import ScriptedModel
from tests.smellsort.disentangle.chats import INVOICES, RENAME, SOUP
from tests.team import client_for
from workspace.jobs.workers import run_unclaimed_jobs

WHOLE = {"sessions": [[1, 2]], "not_coding": []}
COMMAND = ("split", "--project", "study", "--method", "llm", "--json")


def answer(request):
    """A valid answer, except for a conversation about soup."""
    return {"sessions": [[7]], "not_coding": []} if "potatoes" in request.messages[7]["content"] else WHOLE


@pytest.fixture
def server(monkeypatch):
    with ScriptedModel(*[answer] * 20) as server:
        server.make_default(monkeypatch)
        yield server


def test_without_an_endpoint_the_command_says_so_and_does_nothing(team):
    make_chat(team.project, "chat")
    outcome = smellsort(*COMMAND)
    assert (outcome.status, Split.objects.count()) == (1, 0)
    assert "OPENAI_BASE_URL" in outcome.stderr


def test_valid_answers_are_stored_and_the_others_reported(team, server):
    make_chat(team.project, "two tasks", [RENAME, INVOICES])
    make_chat(team.project, "soup", [RENAME, SOUP])
    reviewed = make_chat(team.project, "reviewed", [INVOICES, RENAME])
    review_split(actor=team.expert, conversation=reviewed, sessions=[[2]], revision=0, turn_count=2)

    outcome = smellsort(*COMMAND)

    assert (outcome.status, outcome.json["split"], len(server.requests)) == (3, 1, 4)
    assert [failure["conversation_id"] for failure in outcome.json["skipped"]] == ["soup"]
    assert "office chats" in outcome.stderr
    assert Split.objects.values_list("confidence", flat=True).get(method="llm") == 0.5
    split(team.project, again=True)
    assert all_sessions(team.project) == {"two tasks": [[1, 2]], "soup": [[1]], "reviewed": [[2]]}


def test_a_run_that_stops_at_its_cap_goes_on_without_paying_twice(team, server):
    for number in range(3):
        make_chat(team.project, f"chat-{number}", [RENAME, (f"Question {number}", "")])
    stopped, finished = smellsort(*COMMAND, "--max-calls", 2), smellsort(*COMMAND)
    assert (stopped.status, finished.status, len(server.requests)) == (1, 0, 3)
    assert Split.objects.filter(method="llm").count() == 3


def test_the_page_shows_the_plan_first_and_sends_only_what_was_in_it(team, server):
    unsure = make_chat(team.project, "unsure", [RENAME, INVOICES])
    make_chat(team.project, "sure", [INVOICES, RENAME])
    split(team.project)
    Split.objects.update(confidence=0.99)
    Split.objects.filter(conversation=unsure).update(confidence=0.6)
    client, url, form = client_for(team.owner), team.url("split-with-model"), {"model": "m", "only_unsure": "on"}

    page = client.post(url, form, format="multipart").text
    run_unclaimed_jobs()
    assert "Excerpts of 1 conversation<" in page
    assert not server.requests

    client.post(url, form | {"accept": re.search('name="accept" value="(.+?)"', page)[1]}, format="multipart")
    later = make_chat(team.project, "later", [INVOICES, INVOICES])
    split(team.project)
    Split.objects.filter(conversation=later).update(confidence=0.6)
    run_unclaimed_jobs()
    assert list(Split.objects.filter(method="llm").values_list("conversation", "model")) == [(unsure.pk, "m")]
    assert "Paid for 1 call" in client.get(team.url("session-list")).text


def test_the_api_plans_and_wants_the_local_split_first(team, server):
    make_chat(team.project, "chat", [RENAME, INVOICES])
    client, url = client_for(team.owner), team.url("api:split-with-model")
    assert client.post(url, {"model": "m"}).status_code == 409
    split(team.project)
    assert client.get(url, {"model": "m"}).json()["internal_sources"] == ["office chats"]
    assert client.post(url, {"model": "m", "max_calls": 5}).status_code == 202
    run_unclaimed_jobs()
    assert all_sessions(team.project) == {"chat": [[1, 2]]}
