import pytest
from django.db import connections

from ingest.models import Conversation
from simulation.proxy.recording import record_chat
from smellsort.llm import system
from smellsort_site.withdrawal.actions import withdraw_source
from tests.browser import inspect
from tests.commands import smellsort
from tests.scripted_model import ScriptedModel, tool_call
from tests.smellsort.proxy.stage import ask, proxy_client, say, with_agent
from tests.smellsort.proxy.test_proxy import TOOLS
from tests.smellsort_site.test_withdrawal import tables_holding
from workspace.jobs.workers import run_unclaimed_jobs

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def server():
    with ScriptedModel(with_agent("Done.")) as scripted:
        yield scripted


@pytest.fixture
def assistant(team, server):
    def recorder(grown, response):
        record_chat(project=team.project, grown=grown, response=response)
        connections.close_all()

    with proxy_client({"default": server.endpoint()}, recorder=recorder) as client:
        yield client


def test_each_chat_is_recorded_once_as_it_grows_with_its_pool(team, server, assistant, browser):
    first, second = [system("It is 10:00.")], []
    server.script(
        with_agent(lambda request: "Done." if len(request.messages) != 2 else tool_call("read", "c1", path="a"))
    )
    say(assistant, first, "Never use numpy.", tools=TOOLS, stream=True)
    say(assistant, second, "Never use numpy.")
    first += [{"role": "tool", "tool_call_id": "c1", "content": "x = 1"}]
    first[0] = system("It is 10:01.")
    ask(assistant, first, tools=TOOLS)
    say(assistant, first, "Never use pandas.", tools=TOOLS)

    plain, agent = Conversation.objects.order_by("turn_count")
    assert (plain.turn_count, team.project.sources.get().imported) == (1, 2)
    assert [(turn.prompt, turn.reply, len(turn.steps)) for turn in agent.turns.all()] == [
        ("Never use numpy.", "Done.", 2),
        ("Never use pandas.", "Done.", 0),
    ]
    page = browser.page(team.expert, team.url("conversation", agent.pk))
    assert [page.get_by_text(f"[RULE] Never use {name}.").count() for name in ("numpy", "pandas")] == [2, 1]
    inspect(page, "proxy-chat")
    inspect(browser.page(team.owner, team.url("source", agent.source_id)), "proxy-source")


def test_chats_that_begin_alike_are_two(team, assistant):
    first, second = [], []
    for one, other in [("Hello.", "Hello."), ("Never use numpy.", "Never use pandas."), ("Go on.", "Go on.")]:
        say(assistant, first, one)
        say(assistant, second, other)
    assert list(Conversation.objects.values_list("turn_count", flat=True)) == [3, 3]


def test_a_withdrawn_chat_goes_on_being_served_and_is_not_recorded_again(team, assistant, caplog):
    chat = []
    say(assistant, chat, "Never use wombat.")
    withdraw_source(actor=team.owner, source=team.project.sources.get())
    run_unclaimed_jobs()
    assert say(assistant, chat, "Go on.").content == "Done."
    assert tables_holding("wombat") == [] and "was withdrawn" in caplog.text


def test_the_command_names_what_keeps_it_from_starting(server, monkeypatch):
    assert "No model endpoint" in smellsort("proxy").stderr
    server.make_default(monkeypatch)
    assert "own address" in smellsort("proxy", "--port", server.url.split(":")[2].removesuffix("/v1")).stderr
    assert "no endpoint named “lab”" in smellsort("proxy", "--agent", "m@lab").stderr
    with ScriptedModel() as other:
        assert "cannot be used" in smellsort("proxy", "--port", other.url.split(":")[2].removesuffix("/v1")).stderr
