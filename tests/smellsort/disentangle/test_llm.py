import pytest

from smellsort.disentangle.llm import split_with_model
from smellsort.llm import InvalidAnswerError
from tests.scripted_model import ScriptedModel, overflow
from tests.smellsort.disentangle.chats import INVOICES, RENAME, RENAME_MORE, SOUP, groups, turns

CHAT = turns(RENAME, INVOICES, SOUP, RENAME_MORE)
RIGHT = {"sessions": [[2], [4, 1]], "not_coding": [3]}


@pytest.mark.parametrize(
    "wrong",
    [
        {"sessions": [[1, 2]], "not_coding": [3]},
        {"sessions": [[1, 2, 4], [2]], "not_coding": [3]},
        {"sessions": [[1, 2, 4]], "not_coding": [3, 5]},
    ],
    ids=["a turn missing", "a turn twice", "an unknown turn"],
)
def test_an_answer_that_is_no_partition_is_asked_again(wrong):
    with ScriptedModel(wrong, RIGHT) as server:
        split = split_with_model(CHAT, server.client())
    assert groups(split) == [[1, 4], [2]]
    assert split.sessions[1].languages == ("SQL",)
    assert "exactly once" in server.requests[1].messages[-1]["content"]


def test_a_model_that_never_gives_a_partition_is_reported():
    with ScriptedModel(*[{"sessions": [], "not_coding": []}] * 3) as server, pytest.raises(InvalidAnswerError):
        split_with_model(CHAT, server.client())


def test_messages_are_cut_shorter_when_the_context_overflows():
    with ScriptedModel(overflow(), {"sessions": [[1]], "not_coding": []}) as server:
        assert groups(split_with_model(turns(("word " * 900, RENAME[1])), server.client())) == [[1]]
    assert len(server.requests[1].text) < len(server.requests[0].text) - 700


def test_an_address_is_masked_even_where_the_message_is_cut():
    prompt = "a " * 395 + "zebulon.quist@example.org" + " b" * 900
    with ScriptedModel({"sessions": [], "not_coding": [1]}) as server:
        split_with_model(turns((prompt, "")), server.client())
    assert "zebulon" not in server.requests[0].text
