"""Small sessions for the detectors' tests."""

from smellsort import Session, Turn
from smellsort.detection import DetectorOptions, load_detector


def session(*exchanges, name="chat"):
    return Session(name, tuple(Turn(number, *exchange) for number, exchange in enumerate(exchanges, 1)))


def fenced(code, tag="python", words="Here it is."):
    return f"{words}\n\n```{tag}\n{code.strip()}\n```\n"


def smells(*exchanges, live=False):
    """What `rules` finds, as (turn, code, earlier turn). Every quote is checked against its turn."""
    chat = session(*exchanges)
    findings = load_detector("rules", DetectorOptions(live=live)).detect(chat).findings
    for finding in findings:
        assert finding.quote and finding.quote in chat.turns[finding.turn - 1].text(finding.side)
    return [(finding.turn, finding.code, finding.earlier_turn) for finding in findings]
