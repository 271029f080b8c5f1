import pytest
from playwright.sync_api import expect

from ingest.models import Split
from tests.browser import inspect
from tests.ingest.builders_sessions import all_sessions, extend, make_chat, split
from tests.smellsort.disentangle.chats import RENAME, RENAME_ERROR, SOUP
from tests.team import client_for

BORDERLINE = ("Is Linux good for me?", "It suits people who like to install and configure their own software.")


@pytest.fixture
def chat(team):
    chat = make_chat(team.project, "chat")
    split(team.project)
    return chat


def put(team, chat, sessions):
    body = {"sessions": sessions, "revision": 1, "turn_count": 4}
    return client_for(team.expert).put(team.url("api:conversation-split", chat.pk), body)


def test_a_review_takes_a_conversation_off_the_queue_which_has_the_least_sure_first(team):
    sure, unsure = make_chat(team.project, "sure", [RENAME]), make_chat(team.project, "unsure", [BORDERLINE])
    split(team.project)
    client = client_for(team.expert)
    assert [row["conversation"] for row in client.get(team.url("api:split-queue")).json()] == [unsure.pk, sure.pk]

    url = team.url("api:conversation-split", unsure.pk)
    saved = client.put(url, client.get(url).json() | {"sessions": []}).json()

    assert (saved["method"], saved["revision"], saved["sessions"]) == ("person", 2, [])
    assert client.get(team.url("split-queue")).url == team.url("split-review", sure.pk)


@pytest.mark.parametrize("sessions", [[[1], [1]], [[9]], [[]]])
def test_sessions_that_are_no_partition_change_nothing(team, chat, sessions):
    assert put(team, chat, sessions).status_code == 400
    assert all_sessions(team.project) == {"chat": [[1, 4], [2]]}


def test_a_second_tab_cannot_overwrite_a_review(team, chat):
    put(team, chat, [[1, 2]])
    assert put(team, chat, [[3]]).json()["code"] == "stale"
    assert all_sessions(team.project) == {"chat": [[1, 2]]}


def test_turns_that_the_reviewer_never_saw_are_not_rejected_in_their_name(team, chat):
    extend(chat, RENAME_ERROR)
    assert "gained turns" in put(team, chat, [[1, 4]]).json()["detail"]


def test_an_expert_splits_and_corrects_from_the_keyboard(team, browser):
    chat = make_chat(team.project, "chat")
    make_chat(team.project, "dinner", [SOUP])
    page = browser.page(team.expert, team.url("session-list"))
    page.get_by_role("button", name="Find the coding sessions").click()
    expect(page.get_by_role("link", name="Write a Python script")).to_be_visible()
    inspect(page, "sessions")
    page.get_by_role("link", name="Write a Python script").click()
    expect(page.locator("#summary")).to_contain_text("Session 1")
    inspect(page, "split-review")

    for keys, sessions in [
        ("jm", ["Session 1: turns 1, 2, 4", "Not coding: turn 3"]),
        ("s", ["Session 1: turn 1", "Session 2: turns 2, 4", "Not coding: turn 3"]),
        ("r", ["Session 1: turn 1", "Not coding: turns 2, 3, 4"]),
        ("uj1", ["Session 1: turns 1, 3", "Session 2: turns 2, 4"]),
        ("jnkkx", ["Session 1: turns 1, 3", "Session 2: turn 4", "Not coding: turn 2"]),
    ]:
        page.keyboard.type(keys)
        expect(page.locator("#summary li")).to_have_text([*sessions, "Not saved yet"])
    page.keyboard.press("Enter")

    expect(page.get_by_text("What can I cook")).to_have_count(1)
    expect(page.locator(".lede")).to_contain_text("dinner")
    assert all_sessions(team.project)["chat"] == [[1, 3], [4]]
    assert Split.objects.get(conversation=chat).reviewer == team.expert
