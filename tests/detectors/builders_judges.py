"""Scripted judges for the chats of `builders_studies`."""

import json

from tests.detectors.builders_studies import REPEATED


def claim(turn, code, confidence):
    evidence = {"quote": turn["reply"][:24], "earlier_turn": 1, "reason": "It is much like the last reply."}
    return {"code": code, **evidence, "confidence": confidence}


def number_of(turn):
    return int(turn["prompt"].split("row ")[1].split()[0])


def judge(confidence_of, code=REPEATED):
    """`confidence_of` gets a chat's number and the judge's instructions, and gives 0 for no finding."""

    def answer(request):
        material = json.loads(request.messages[1]["content"])
        if request.schema == "Checks":
            holds = number_of(material["turns"][-1]) % 4 < 2
            return {"checks": [{"finding": 1, "reason": "The code differs.", "holds": holds}]}
        if request.schema == "Wording":
            return {"why": "Narrower.", "definition": "STRICT wording.", "use_when": "", "avoid_when": "It differs."}
        turns = []
        for turn in material["judge"]:
            confidence = turn["turn"] == 2 and confidence_of(number_of(turn), request.messages[0]["content"])
            turns.append({"turn": turn["turn"], "findings": [claim(turn, code, confidence)] if confidence else []})
        return {"turns": turns}

    return answer


def eager(number, instructions):
    """Right on the first two of every four chats. It also flags the third, less surely, until it is told not to."""
    return {0: 0.9, 1: 0.8, 2: 0 if "STRICT" in instructions else 0.6, 3: 0}[number % 4]
