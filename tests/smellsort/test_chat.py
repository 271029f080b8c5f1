from smellsort import Conversation, Turn


def test_a_session_id_names_the_conversation_and_its_turns():
    conversation = Conversation("c1", tuple(Turn(number, "ask", "answer") for number in range(1, 8)))

    assert conversation.session([7, 5, 1, 2, 3]).id == "c1:1-3,5,7"
    assert conversation.session().id == "c1:1-7"
