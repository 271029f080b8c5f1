"""The reader and the board in Firefox, on a screen of its own and with that screen's mouse.

Playwright cannot drive an unpatched Firefox, and the events of a driver start no native drag there.
"""

import json
import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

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
  const { left, right, top, height } = range.getBoundingClientRect();
  return [left, right].map((x) => [x + window.mozInnerScreenX, top + height / 2 + window.mozInnerScreenY]);
}"""


class Marionette:
    """Firefox's own remote protocol: each message is its length, a colon, and JSON."""

    def __init__(self, connection, environment):
        self.environment = environment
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
        return wait_for(lambda: self.send("ExecuteScript", script=BOX_OF, args=[within, words])["value"], words)

    def drag(self, start, end):
        path = [[round(a + (b - a) * step / 10) for a, b in zip(start, end, strict=True)] for step in range(11)]
        first, *moves = (f"mousemove {x} {y} sleep 0.1" for x, y in path)
        script = " ".join([first, "mousedown 1", *moves, moves[-1], "mouseup 1 sleep 0.3"])
        subprocess.run(["xdotool", *script.split()], env=self.environment, check=True)

    def press(self, *keys):
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.send("PerformActions", actions=[{"type": "key", "id": "keyboard", "actions": strokes}])


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def firefox(tmp_path):
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if not (path and shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Firefox, Xvfb and xdotool on the PATH")
    (tmp_path / "user.js").write_text('user_pref("marionette.port", 0);')
    port = tmp_path / "MarionetteActivePort"
    with running("Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", stdout=subprocess.PIPE) as screen:
        environment = os.environ | {"DISPLAY": f":{int(screen.stdout.readline())}", "MOZ_ENABLE_WAYLAND": "0"}
        with running(path, "--marionette", "--no-remote", "--profile", tmp_path, env=environment):
            number = wait_for(lambda: port.exists() and port.read_text(), "Firefox")
            with socket.create_connection(("127.0.0.1", int(number)), timeout=120) as connection:
                yield Marionette(connection, environment)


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
