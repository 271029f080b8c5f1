import pytest

from smellsort import InputError, SmellsortError
from smellsort.detection import detector_names, load_detector
from tests.smellsort.detection.chats import session

PLUGIN = """
from smellsort.detection import Detection, DetectorProfile, Finding

class Shouting:
    profile = DetectorProfile("shouting", "1", ("shouting",), sees_later_turns=False)

    def __init__(self, options):
        pass

    def detect(self, session):
        found = [Finding(t.number, "shouting", 1.0, None, t.reply, "Loud") for t in session.turns if t.reply.isupper()]
        return Detection({turn.number: frozenset({"shouting"}) for turn in session.turns}, tuple(found))
"""


def test_another_package_adds_a_detector(tmp_path, monkeypatch):
    (tmp_path / "shouting_plugin.py").write_text(PLUGIN)
    metadata = tmp_path / "shouting-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: shouting\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text(
        "[smellsort.detectors]\nshouting = shouting_plugin:Shouting\nbroken = no_such_module:make\n"
    )
    monkeypatch.syspath_prepend(tmp_path)

    assert {"rules", "shouting"} <= set(detector_names())
    assert [each.turn for each in load_detector("shouting").detect(session(("a", "b"), ("c", "D"))).findings] == [2]
    with pytest.raises(SmellsortError, match="no_such_module"):
        load_detector("broken")


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match="are: rules"):
        load_detector("rule")
