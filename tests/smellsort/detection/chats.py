"""Small sessions for the detectors' tests."""

from smellsort import Session, Turn
from smellsort.detection import DetectorOptions, load_detector
from smellsort.detection.gold import GoldSession


def session(*exchanges, name="chat"):
    return Session(name, tuple(Turn(number, *exchange) for number, exchange in enumerate(exchanges, 1)))


def fenced(code, tag="python", words="Here it is."):
    return f"{words}\n\n```{tag}\n{code.strip()}\n```\n"


def leads(detector, chat):
    detection = detector.detect(chat)
    assert {each.code for each in detection.findings} <= set(detector.profile.codes)
    return [*detection.findings, *(each for each in detection.doubts if each.code in detector.profile.not_covered)]


def smells(*exchanges, live=False):
    """What `rules` finds, or doubts where it gives doubts only, as (turn, code, earlier turn). Quotes are checked."""
    chat = session(*exchanges)
    findings = leads(load_detector("rules", DetectorOptions(live=live)), chat)
    for finding in findings:
        assert finding.quote and finding.quote in chat.turns[finding.turn - 1].text(finding.side)
    return [(finding.turn, finding.code, finding.earlier_turn) for finding in findings]


def gold(name, *labels, split="train", texts=None):
    """A session with a turn for each mapping from code to whether it is there."""
    chat = session(*(texts or [(f"Prompt {n}", f"Reply {n}") for n in range(len(labels))]), name=name)
    cells = {(turn, code): bool(value) for turn, each in enumerate(labels, 1) for code, value in each.items()}
    return GoldSession(chat, cells, split)
