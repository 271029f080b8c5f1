"""How fast the board opens and shows a move, in Chromium against `smellsort serve`, beside a board of 20 cards.

python -m benchmarks.board [--screenshots DIR] [--chromium PATH]

Wall time runs from the request, or from the key press, to the first frame that shows the result. CPU time is that of
the page's main thread, which a busy machine distorts less.
"""

import argparse
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Page, expect, sync_playwright

from tests.deployment import Deployment

# Cards, piles, and how many of the cards are in piles at the start.
BOARDS = [(20, 3, 0), (1000, 60, 0), (1000, 60, 900)]
OPENINGS, MOVES = 7, 15

SET_UP = """
import json, random
from django.conf import settings
from django.test import Client
from taxonomy.board.actions import change_sort, start_sort
from taxonomy.decks.actions import NewCard, add_cards, create_deck
from workspace.home import prepare_home
from workspace.models import Role, User
from workspace.projects.actions import add_member, get_or_create_project
from workspace.web.navigation import project_url
prepare_home()
project = get_or_create_project(name="board")
member = add_member(project=project, user=User.objects.create(username="sorter"), role=Role.EXPERT)
words = "the reply drops a rule from an earlier turn and calls parse with two arguments so the old test fails".split()
pick, paths = random.Random(1), []
text = lambda length: " ".join(pick.choices(words, k=length))
for index, (cards, piles, placed) in enumerate({boards}):
    deck = create_deck(project=project, actor=member, name=f"deck {{index}}")
    add_cards(actor=member, deck=deck, cards=[NewCard(text(18), text(30)) for _ in range(cards)])
    sort = start_sort(actor=member, iteration=deck.iterations.get())
    steps = [dict(do="create", pile=f"p{{n}}", name=f"Pile {{n}}") for n in range(piles)]
    steps += [dict(do="move", cards=[n + 1], to=f"p{{n % piles}}") for n in range(placed)]
    change_sort(actor=member, sort=sort, key="start", steps=steps)
    paths.append(project_url("sort", project, sort.pk))
client = Client()
client.force_login(member.user, backend="django.contrib.auth.backends.ModelBackend")
name = settings.SESSION_COOKIE_NAME
print(json.dumps(dict(paths=paths, cookie=dict(name=name, value=client.cookies[name].value))))
"""

# A task that is queued from an animation frame runs once that frame has been drawn.
STOPWATCH = """
const drawn = (since) => new Promise((done) =>
  requestAnimationFrame(() => setTimeout(() => done(performance.now() - since))));
window.timing = new Promise((done) => addEventListener("DOMContentLoaded", () => done(drawn(0))));
addEventListener("keydown", (event) => (window.timing = drawn(event.timeStamp)), true);
"""


class Stopwatch:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.devtools = page.context.new_cdp_session(page)
        self.devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
        page.add_init_script(STOPWATCH)

    def cpu(self) -> float:
        metrics = self.devtools.send("Performance.getMetrics")["metrics"]
        return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    def time(self, act: Callable[[], object], *, navigates: bool = False) -> tuple[float, float]:
        """Wall and CPU milliseconds. Chromium's count starts again with each page."""
        before = 0 if navigates else self.cpu()
        act()
        return self.page.evaluate("window.timing"), self.cpu() - before


def measure(watch: Stopwatch, url: str, cards: int) -> dict[str, list[tuple[float, float]]]:
    page, keys = watch.page, watch.page.keyboard
    page.goto(url)

    def press(key: str) -> tuple[float, float]:
        progress = page.locator("[data-progress]").inner_text()
        taken = watch.time(lambda: keys.press(key))
        assert page.locator("[data-progress]").inner_text() != progress
        expect(page.locator("[data-saving]")).to_have_attribute("data-state", "saved", timeout=60_000)
        return taken

    timings = {"open": [watch.time(lambda: page.goto(url), navigates=True) for _ in range(OPENINGS)]}
    expect(page.locator(".sort-card")).to_have_count(cards)
    keys.press("m")
    keys.insert_text("Pile 1")
    timings["move one card"] = [press("Enter"), *(press(".") for _ in range(MOVES))]
    keys.press("Control+a")
    timings["move all the rest"] = [press("."), *(press(key) for key in ["z", "Z", "z"])]
    return timings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--screenshots", type=Path, metavar="DIR")
    parser.add_argument("--chromium", default=shutil.which("chromium"), metavar="PATH")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Deployment(folder) as site, sync_playwright() as playwright:
        made = site.python(SET_UP.format(boards=BOARDS))
        site.serve()
        chromium = playwright.chromium.launch(
            executable_path=options.chromium, args=["--disable-background-networking"]
        )
        profile = chromium.new_context(viewport={"width": 1440, "height": 900})
        profile.add_cookies([made["cookie"] | {"url": site.url}])
        watch = Stopwatch(profile.new_page())
        print("cards piles placed                    | ms: wall median, wall 90th percentile, CPU median")
        for (cards, piles, placed), path in zip(BOARDS, made["paths"], strict=True):
            for what, timings in measure(watch, site.url + path, cards).items():
                wall, cpu = zip(*timings, strict=True)
                slow = quantiles(wall, n=10, method="inclusive")[-1]
                print(f"{cards:5} {piles:5} {placed:6} {what:18} | {median(wall):6.0f} {slow:6.0f} {median(cpu):6.0f}")
            if options.screenshots:
                watch.page.screenshot(path=options.screenshots / f"board-{cards}-{placed}.png")
        chromium.close()


if __name__ == "__main__":
    main()
