import zipfile

from playwright.sync_api import expect

from tests.browser import inspect
from tests.corpus.builders_releases import add_chats, add_round, both


def test_an_owner_previews_freezes_and_downloads_a_release(team, browser):
    keys = [f"chat-{number}" for number in range(6)]
    add_chats(team.project, keys)
    rows = [row for key in keys for row in both(key, 2, "code_rollback", 1)]
    add_round(team.project, "pilot", [*rows, (keys[0], 2, "Bob", "must_do_omission", 1)])
    page = browser.page(team.owner, team.url("release-list"))

    page.get_by_role("link", name="New release").click()
    expect(page.get_by_label("pilot")).to_be_checked()
    page.get_by_label("Name", exact=True).fill("v1.0")
    page.get_by_role("button", name="Preview the splits").click()
    expect(page.get_by_role("row", name="Code Rollback 4 1 1")).to_be_visible()
    page.get_by_text("Splits, masking and metadata").click()
    inspect(page, "release-create")
    page.get_by_role("button", name="Freeze the release").click()
    expect(page.get_by_role("link", name="v1.0")).to_be_visible()
    inspect(page, "release-list")
    page.get_by_role("link", name="v1.0").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download public").click()
    inspect(page, "release")

    with zipfile.ZipFile(download.value.path()) as archive:
        assert sum(archive.read(f"data/{split}.jsonl").count(b"\n") for split in ("train", "validation", "test")) == 5
