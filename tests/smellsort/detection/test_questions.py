import json
import random

from smellsort.detection.gold import GoldSession
from smellsort.detection.learned import LearnedDetector, Model
from smellsort.detection.learned.training import train
from smellsort.detection.llm import LlmDetector
from tests.annotator.builders_questions import BOOK
from tests.scripted_model import ScriptedModel
from tests.smellsort.detection.chats import session

CHAT = session(("Write it.", "Here."), ("It fails.", "Mended."))
ROLES = {"ask": "write a parser", "fix": "the parser crashes", "thank": "thanks a lot"}


def claim(code, quote="", confidence=0.9):
    return {"code": code, "quote": quote, "earlier_turn": None, "reason": "Because.", "confidence": confidence}


def turns(*findings):
    return {"turns": [{"turn": number, "findings": list(found)} for number, found in enumerate(findings, 1)]}


def test_the_judge_is_asked_again_until_each_question_has_one_answer():
    twice = turns([claim("ask"), claim("fix")], [claim("fix")])
    right = turns([claim("ask", "not in the chat", 0.4)], [claim("fix", "fails"), claim("loop", "Mended")])
    whole = {"findings": [{"code": "mid", "reason": "Mended at last.", "confidence": 0.8}]}
    with ScriptedModel(twice, right, whole) as server:
        detection = LlmDetector(server.client(), BOOK).detect(CHAT)

    assert [(each.turn, each.code) for each in detection.findings] == [(1, "ask"), (1, "mid"), (2, "fix"), (2, "loop")]
    assert ("low" in detection.judged[1], "low" in detection.judged[2]) == (True, False)
    first, again, last = server.requests
    assert "exactly one of these codes: ask, fix, thank" in first.text and "## mid" not in first.text
    assert "“Role” takes exactly one answer, and turn 1 has 2" in again.text
    chat = json.loads(last.messages[1]["content"])
    assert [turn["turn"] for turn in chat["context"] + chat["judge"]] == [1, 2]


def test_a_live_judge_leaves_the_sessions_questions_alone():
    with ScriptedModel() as server:
        profile = LlmDetector(server.client(), BOOK, live=True).profile
    assert set(profile.not_covered) == {"low", "mid", "high"} and "low" not in profile.codes


def test_the_learned_detector_gives_each_turn_exactly_one_answer():
    chance, gold = random.Random(1), []
    for number in range(30):
        roles, outcome = chance.choices(list(ROLES), k=3), chance.choice(["low", "mid", "high"])
        labels = {(turn, key): key == role for turn, role in enumerate(roles, 1) for key in ROLES}
        labels |= {(1, key): key == outcome for key in ("low", "mid", "high")}
        gold.append(GoldSession(session(*((ROLES[role], "Done.") for role in roles), name=str(number)), labels))
    detector = LearnedDetector(Model.from_bytes(train(gold, BOOK).to_bytes()))

    mixed = session((" and ".join(ROLES.values()), "Done."), ("zebra", "Done."), (ROLES["fix"], "Done."))
    found = [(each.turn, each.code) for each in detector.detect(mixed).findings]

    assert [turn for turn, code in found if code in ROLES] == [1, 2, 3]
    assert [turn for turn, code in found if code not in ROLES] == [1]
    assert (3, "fix") in found
