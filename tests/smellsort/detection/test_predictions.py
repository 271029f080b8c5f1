import pytest

from smellsort import InputError
from smellsort.codebook import builtin_codebook
from smellsort.detection.predictions import read_predictions
from tests.smellsort.detection.chats import session

CHAT = session(("a", "b"), ("c", "d"), name="007")
LINE = '{"conversation_id": "007", "turn": 2, "smell": "code_rollback", "earlier_turn": 1}'


def read(text, encoding="utf-8"):
    return read_predictions(text.encode(encoding), "theirs", [CHAT], builtin_codebook())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        f"\n{LINE}\r\n\r\n",
        f"// Theirs\n```json\n[{LINE}]\n```",
        "Conversation ID;Turn;Label\n007;２.０;Code Rollback\n",
    ],
)
def test_findings_alone_judge_every_turn_for_the_codes_that_they_name(text, encoding):
    detection = read(text, encoding).detections[CHAT.id]
    assert [(each.turn, each.code) for each in detection.findings] == [(2, "code_rollback")]
    assert detection.judged == {1: {"code_rollback"}, 2: {"code_rollback"}}


def test_an_id_matches_however_its_accents_are_encoded():
    chat = session(("a", "b"), ("c", "d"), name="caf\u00e9")
    predictions = read_predictions(LINE.replace("007", "cafe\u0301").encode(), "theirs", [chat], builtin_codebook())
    assert len(predictions.detections[chat.id].findings) == 1


def test_a_file_that_lists_clean_turns_judged_only_what_it_lists():
    predictions = read("conversation_id,turn,label\n007,1,__none__\nother,1,code_rollback\n")
    assert list(predictions.detections[CHAT.id].judged) == [1]
    assert (len(predictions.codes), predictions.outside) == (9, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no predictions"),
        (LINE + "\n{broken", "line 2 is not valid JSON"),
        (LINE.replace("code_rollback", "sloth"), "“sloth” is no code"),
        (LINE.replace(": 2", ": 0"), "count from 1"),
        (LINE.replace(": 2", ': "two"'), "turn must be a number"),
        (LINE.replace("007", "008"), "None of the conversations"),
        ("[3]", "must be an object"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_low_score_is_a_doubt_and_an_unknown_scale_needs_a_threshold():
    rows = "conversation_id,turn,smell,score\n007,1,code_rollback,{}\n007,2,code_rollback,{}\n"
    detection = read(rows.format(0.1, 0.9)).detections[CHAT.id]
    assert [[each.turn for each in found] for found in (detection.findings, detection.doubts)] == [[2], [1]]
    with pytest.raises(InputError, match="--threshold"):
        read(rows.format(-3, 4))
    given = read_predictions(rows.format(-3, 4).encode(), "theirs", [CHAT], builtin_codebook(), 0)
    assert [each.turn for each in given.detections[CHAT.id].findings] == [2]
