"""The reader and the board in Firefox, with the mouse itself. Playwright cannot drive an unpatched Firefox."""

import json
import shutil
import socket
import subprocess

import pytest
from django.conf import settings

from annotator.models import Mark
from taxonomy.board.actions import start_sort
from taxonomy.models import Board
from tests.annotator.builders_rounds import make_round
from tests.deployment import wait_for
from tests.taxonomy.builders_sorts import create, make_iteration, send
from tests.team import client_for

pytestmark = pytest.mark.slow

ENTER = "\ue007"
BOX_OF = """
const [within, words] = arguments;
const walker = document.createTreeWalker(document.querySelector(within), NodeFilter.SHOW_TEXT);
while (walker.nextNode()) {
  const start = walker.currentNode.data.indexOf(words);
  if (start < 0) continue;
  const range = new Range();
  range.setStart(walker.currentNode, start);
  range.setEnd(walker.currentNode, start + words.length);
  return range.getBoundingClientRect().toJSON();
}"""


class Marionette:
    """Firefox's own remote protocol: each message is its length, a colon, and JSON."""

    def __init__(self, connection):
        self.stream = connection.makefile("rwb")
        self._receive()
        self.send("NewSession", capabilities={})
        self.send("SetWindowRect", width=1280, height=900)

    def _receive(self):
        return json.loads(self.stream.read(int(b"".join(iter(lambda: self.stream.read(1), b":")))))

    def send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        *_, error, result = self._receive()
        assert error is None, error
        return result

    def ends_of(self, within, words):
        box = wait_for(lambda: self.send("ExecuteScript", script=BOX_OF, args=[within, words])["value"], words)
        return [{"x": round(x), "y": round(box["top"] + box["height"] / 2)} for x in (box["left"], box["right"])]

    def drag(self, start, end):
        halfway = {axis: (start[axis] + end[axis]) // 2 for axis in "xy"}
        first, *moves = ({"type": "pointerMove", "duration": 100, **place} for place in (start, halfway, end))
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self.send("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": [first, down, *moves, up]}])

    def press(self, *keys):
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.send("PerformActions", actions=[{"type": "key", "id": "keyboard", "actions": strokes}])


@pytest.fixture
def firefox(tmp_path):
    if not (path := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs Firefox on the PATH")
    (tmp_path / "user.js").write_text('user_pref("marionette.port", 0);')
    port = tmp_path / "MarionetteActivePort"
    command = [path, "--headless", "--marionette", "--no-remote", "--profile", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            number = wait_for(lambda: port.exists() and port.read_text(), "Firefox")
            with socket.create_connection(("127.0.0.1", int(number)), timeout=120) as connection:
                yield Marionette(connection)
        finally:
            process.terminate()


def test_a_selection_becomes_a_quote_and_a_card_is_dragged_to_a_pile(live_server, team, firefox):
    name = settings.SESSION_COOKIE_NAME
    firefox.send("Navigate", url=f"{live_server.url}/sign-in/")
    firefox.send("AddCookie", cookie={"name": name, "value": client_for(team.annotator).cookies[name].value})

    firefox.send("Navigate", url=live_server.url + team.url("reader", make_round(team).pk))
    firefox.drag(*firefox.ends_of("#session", "Never print"))
    firefox.press("1", ENTER)
    assert wait_for(Mark.objects.first, "the mark").quote == "Never print"

    sort = start_sort(actor=team.annotator, iteration=make_iteration(team))
    send(team.annotator, team.url("api:sort", sort.pk), create("p", "Forgot"))
    firefox.send("Navigate", url=live_server.url + team.url("sort", sort.pk))
    firefox.drag(firefox.ends_of("main", "note 3")[1], firefox.ends_of("main", "Forgot")[1])
    moved = Board.objects.filter(pk=sort.board_id, revision=2)
    assert wait_for(moved.first, "the move").layout["places"] == {"3": "p"}
