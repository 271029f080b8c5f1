"""Takes the manual's screenshots, on a fresh demo project.

python -m docs.screenshots [--chromium PATH]
"""

import argparse
import io
import re
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from tests.deployment import Deployment

IMAGES = Path(__file__).parent / "images"

# An owner with a sort half done, and a round that opens on an agent's session.
SET_UP = """
import json
from django.conf import settings
from django.test import Client
from annotator.rounds.actions import create_round
from taxonomy.board.actions import change_sort, start_sort
from taxonomy.board.layout import Layout
from taxonomy.decks.actions import NewCard, add_cards, create_deck
from taxonomy.models import Sort
from taxonomy.versions.queries import current_version
from workspace.models import Project, Role, User
from workspace.projects.actions import add_member
from workspace.web.navigation import project_url
project = Project.objects.get()
owner = add_member(project=project, user=User.objects.create(username="you"), role=Role.OWNER)

sessions = [draw.session for draw in project.samples.get(name="Left to label").draws.all()]
sessions.sort(key=lambda session: session.conversation.key != "agent-invoice-discount")
version = current_version(project)
round = create_round(
    project=project, actor=owner, name="Pilot", raters=[owner], raters_per_session=1, version=version, sessions=sessions
)

example = Sort.objects.filter(state=Sort.State.SUBMITTED).earliest("pk")
deck = create_deck(project=project, actor=owner, name="Pilot notes")
cards = [NewCard(card.note, card.quote) for card in example.iteration.deck.cards.order_by("number")]
add_cards(actor=owner, deck=deck, cards=cards)
sort = start_sort(actor=owner, iteration=deck.iterations.get())
layout, steps = Layout.from_json(example.board.layout), []
for pile in layout.standing[:6]:
    steps += [dict(do="create", pile=pile.id, name=pile.name)]
    steps += [dict(do="move", cards=layout.cards_in(pile.id)[:3], to=pile.id)]
change_sort(actor=owner, sort=sort, key="start", steps=steps)

client = Client()
client.force_login(owner.user, backend=settings.SIGN_IN_BACKEND)
name = settings.SESSION_COOKIE_NAME
print(json.dumps(dict(
    cookie=dict(name=name, value=client.cookies[name].value),
    overview=project_url("overview", project),
    reader=project_url("reader", project, round.pk),
    board=project_url("sort", project, sort.pk),
)))
"""


def mark_a_turn(page: Page) -> None:
    expect(page.locator("#submit")).to_be_enabled()
    page.keyboard.press("j")
    page.locator("#turn-2 .step.edit .diff-row").last.click()
    page.get_by_role("button", name=re.compile("Must.not", re.IGNORECASE)).first.click()
    page.keyboard.press("e")
    expect(page.locator("dialog")).to_be_visible()
    page.keyboard.press("1")
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_have_count(0)
    page.keyboard.press("n")
    page.keyboard.insert_text("Changes the test instead of the code")
    page.keyboard.press("Escape")
    page.wait_for_timeout(1500)  # The note is saved after a pause in the typing.
    expect(page.locator("#save-state")).to_have_attribute("data-state", "saved")
    page.mouse.move(0, 0)


def save(page: Page, name: str) -> None:
    """With a palette, which keeps the file small."""
    image = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    image.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        IMAGES / f"{name}.png", optimize=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chromium", default=shutil.which("chromium"), metavar="PATH")
    options = parser.parse_args()
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, Deployment(folder) as site, sync_playwright() as playwright:
        site.run("demo")
        made = site.python(SET_UP)
        site.serve()
        flags = ["--disable-background-networking", "--disable-lcd-text"]
        chromium = playwright.chromium.launch(executable_path=options.chromium, args=flags)
        profile = chromium.new_context(
            base_url=site.url, viewport={"width": 1280, "height": 800}, device_scale_factor=1.5
        )
        profile.add_cookies([made["cookie"] | {"url": site.url}])
        expect.set_options(timeout=30_000)
        page = profile.new_page()
        page.goto(made["overview"])
        expect(page.locator(".job")).to_have_count(0)
        save(page, "overview")
        page.goto(made["reader"])
        mark_a_turn(page)
        save(page, "reader")
        page.goto(made["board"])
        expect(page.locator(".is-cursor")).to_be_visible()
        save(page, "board")
        chromium.close()


if __name__ == "__main__":
    main()
