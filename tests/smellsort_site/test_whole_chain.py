"""An owner, two annotators and an expert carry a file from import to export, by clicking alone."""

import io
import json
import zipfile

import pyarrow.parquet as parquet
import pytest
from playwright.sync_api import expect

from ingest.models import Session
from tests.browser import inspect
from tests.demo_log import write_openai_messages
from tests.needs import SHARED
from tests.taxonomy.board_page import BoardPage
from tests.team import PASSWORD
from workspace.people.links import issue_first_owner_link

pytestmark = pytest.mark.slow

SESSIONS = 3
# The codes that each rater clicks on a session's first and second turn, by the session's place among the keys.
CLICKS = {
    "annotator-1": [([], ["forgot", "broke"]), (["broke"], ["forgot"]), ([], [])],
    "annotator-2": [([], ["forgot", "broke"]), (["broke"], ["broke"]), ([], ["forgot"])],
}


def link(page, name):
    page.get_by_role("link", name=name).first.click()


def press(page, name, confirm=False):
    page.get_by_role("button", name=name).last.click()
    if confirm:
        page.get_by_role("dialog").get_by_role("button", name=name).click()


def go(page, section):
    page.locator(".crumbs a").first.click()
    page.locator(".sidebar").get_by_role("link", name=section, exact=True).click()


def sign_up(browser, url, name):
    page = browser.page(path=url)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    press(page, "Create account")
    return page


def invite(browser, owner, role, name):
    go(owner, "People")
    owner.get_by_label("Role").select_option(role)
    press(owner, "Make invitation link")
    return sign_up(browser, owner.get_by_label("Invitation link").input_value(), name)


def import_split_and_sample(owner, chats, count):
    go(owner, "Overview")
    inspect(owner, "overview-empty")
    link(owner, "Import chat logs")
    owner.get_by_label("Files").set_input_files(chats)
    press(owner, "Upload and preview")
    owner.get_by_role("button", name="Import", exact=True).click()
    expect(owner.locator(".stats")).to_contain_text(f"Imported{count}")
    press(owner, "Find the coding sessions")
    expect(owner.get_by_role("button", name="Split again")).to_be_visible()
    link(owner, "Draw a sample")
    owner.get_by_label("Size", exact=True).fill(str(SESSIONS))
    press(owner, "Draw the sample")


def start_round(page, name):
    page.get_by_label("Name", exact=True).fill(name)
    for rater in CLICKS:
        page.get_by_label(rater).check()
    page.get_by_label("Raters a session").fill("2")
    press(page, "Start the round")
    expect(page.get_by_role("heading", name=name)).to_be_visible()


def read_sessions(page, act):
    """Opens the annotator's waiting round, and calls `act` with each session before submitting it."""
    go(page, "My work")
    link(page, "Start")
    key = ""
    for _ in range(SESSIONS):
        expect(page.locator("#session[data-session-key]")).not_to_have_attribute("data-session-key", key)
        expect(page.locator("#submit")).to_be_enabled()
        key = page.locator("#session").get_attribute("data-session-key")
        act(page, Session.objects.get(key=key))
        page.locator("#submit").click()
    expect(page.locator("#done")).to_be_visible()
    expect(page.locator("#save-state[data-state=saved]")).to_be_visible()


def write_note(page, session):
    page.keyboard.press("j")
    press(page, "Note what went wrong")
    page.keyboard.type(f"A fault in {session.key[-6:]}, seen by {page.locator('.topbar-user bdi').inner_text()}")
    page.keyboard.press("Escape")


def sort_cards(page, piles):
    go(page, "My work")
    link(page, "Start")
    press(page, "Start sorting")
    board = BoardPage(page)
    for name, cards in piles.items():
        board.select(*cards)
        board.answer("m", name)
    board.submit()


def reconcile_and_publish(expert):
    go(expert, "Card sorts")
    link(expert, "Notes")
    press(expert, "End the sorting", confirm=True)
    link(expert, "Results")
    expect(expert.locator("[data-pair-kappa]")).to_contain_text("1.00")
    link(expert, "Choose a consensus")
    press(expert, "Take as a draft")
    draft = BoardPage(expert)
    draft.answer("g", "Regression")
    draft.answer("r", "Broke", "A plainer name.")
    link(expert, "Publish")
    press(expert, "Review and publish")
    expect(expert.get_by_role("heading", level=1)).to_contain_text("as version 1")
    inspect(expert, "chain-review")
    press(expert, "Publish")


def labeller(name, keys):
    def label(page, session):
        for number, codes in zip(session.turn_numbers, CLICKS[name][keys.index(session.key)], strict=False):
            page.locator(f"#turn-{number}").click(position={"x": 40, "y": 10})
            for code in codes:
                page.locator(f'[data-code="{code}"] .code-toggle').click()

    return label


def settle_for_the_first_annotator(expert):
    link(expert, "Settle the disputes")
    press(expert, "Open adjudication")
    link(expert, "Start with the first")
    for _ in range(2):
        expert.wait_for_load_state()
        inspect(expert, "chain-adjudication")
        with expert.expect_navigation():
            expert.keyboard.press("a")
            expert.keyboard.press("Enter")
    expect(expert.get_by_text("No dispute is waiting")).to_be_visible()


def download_release(owner):
    go(owner, "Overview")
    link(owner, "Freeze a release")
    owner.get_by_label("Main round").check()
    owner.get_by_label("Name", exact=True).fill("gold-1")
    press(owner, "Preview the splits")
    press(owner, "Freeze the release")
    link(owner, "gold-1")
    with owner.expect_download() as download:
        link(owner, "Download internal")
    return zipfile.ZipFile(download.value.path())


def test_the_exported_files_hold_exactly_the_labels_that_were_clicked(browser, tmp_path):
    chats = SHARED / "data/chats/wildchat.jsonl"
    if not chats.exists():
        write_openai_messages(chats := tmp_path / "chats.jsonl")
    owner = sign_up(browser, issue_first_owner_link(), "owner")
    owner.get_by_label("Name").fill("Smells")
    press(owner, "Create project")
    annotators = {name: invite(browser, owner, "Annotator", name) for name in CLICKS}
    expert = invite(browser, owner, "Expert", "expert")

    import_split_and_sample(owner, chats, len(chats.read_bytes().splitlines()))
    link(owner, "Start open coding")
    start_round(owner, "Notes")
    for page in annotators.values():
        read_sessions(page, write_note)
    owner.reload()
    press(owner, "Close the round", confirm=True)
    press(owner, "Make the cards")
    for page in annotators.values():
        sort_cards(page, {"Forgot": [1, 2, 3], "Regression": [4, 5, 6]})
    reconcile_and_publish(expert)

    link(expert, "Start a round")
    start_round(expert, "Main round")
    sessions = list(Session.objects.filter(draws__isnull=False).order_by("key"))
    for name, page in annotators.items():
        read_sessions(page, labeller(name, [session.key for session in sessions]))
    link(expert, "See the agreement")
    expect(expert.get_by_role("row", name="Forgot").first).to_be_visible()
    settle_for_the_first_annotator(expert)
    files = download_release(owner)

    clicked = {
        (session.conversation.key, number): sorted(clicks[at]) if at < 2 else []
        for session, clicks in zip(sessions, CLICKS["annotator-1"], strict=True)
        for at, number in enumerate(session.turn_numbers)
    }
    sides = {}
    for split in ("train", "validation", "test"):
        rows = [json.loads(line) for line in files.read(f"data/{split}.jsonl").splitlines()]
        assert parquet.read_table(io.BytesIO(files.read(f"data/{split}.parquet"))).to_pylist() == rows
        for row in rows:
            assert sorted(row["labels"]) == clicked.pop((row["conversation_id"], row["turn"]))
            assert sides.setdefault(row["conversation_id"], split) == split
    assert clicked == {}
