import pytest
from playwright.sync_api import expect

from smellsort.tables import csv_bytes
from tests.browser import inspect
from tests.ingest.builders_sources import whole_sessions

pytestmark = pytest.mark.slow

ROWS = [
    [f"T-{n}", side, text]
    for n in range(6)
    for side, text in [
        ("Human", f"Why does `read_csv` drop row {n} of my file?"),
        ("Bot", f"It takes that row for a header. Try:\n\n```python\npd.read_csv(path, header={n})\n```"),
        ("Human", "Now the 函数 fails on <b>empty</b> files." if n % 2 else "Thanks. Can it skip blank lines too?"),
        ("Bot", "Catch `EmptyDataError` and return an empty frame."),
    ]
]


def test_a_spreadsheet_is_mapped_imported_searched_sampled_and_withdrawn(team, browser):
    page = browser.page(team.owner, team.url("source-list"))
    page.get_by_role("link", name="Import chats").click()
    table = csv_bytes(["Ticket", "Side", "Text"], [*ROWS, ["T-9", "Ghost", "Boo"]])
    page.get_by_label("Files").set_input_files({"name": "tickets.csv", "mimeType": "text/csv", "buffer": table})
    inspect(page, "source-upload")
    page.get_by_role("button", name="Upload and preview").click()
    expect(page.get_by_text("Say which column holds what.")).to_be_visible()
    for column, header in [("Conversation id", "Ticket"), ("Role", "Side")]:
        with page.expect_navigation():
            page.get_by_label(column).select_option(label=header)
    expect(page.get_by_text("drop row 0")).to_be_visible()
    inspect(page, "source-preview")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator(".stats")).to_contain_text("Imported6")
    expect(page.get_by_text("The role “Ghost” is not known")).to_be_visible()
    inspect(page, "source")

    whole_sessions(team.project)
    page.get_by_role("link", name="Read the conversations").click()
    page.get_by_label("Search").fill("函数")
    page.keyboard.press("Enter")
    expect(page.locator(".conversations mark")).to_have_text(["函数"] * 3)
    inspect(page, "conversation-list")
    page.locator(".conversations a").first.click()
    expect(page.locator("#turn-2")).to_contain_text("<b>empty</b>")
    inspect(page, "conversation")

    page.go_back()
    page.get_by_role("link", name="Sample their sessions").click()
    page.get_by_label("Size", exact=True).fill("2")
    inspect(page, "sample-create")
    page.get_by_role("button", name="Draw the sample").click()
    expect(page.get_by_text("2 of 3 sessions")).to_be_visible()
    inspect(page, "sample")
    for name in ("sample-list", "source-list"):
        page.goto(team.url(name))
        inspect(page, name)

    page.get_by_role("link", name="tickets.csv").click()
    page.get_by_role("link", name="Withdraw").click()
    expect(page.get_by_text("Samples: Sample 1")).to_be_visible()
    inspect(page, "source-withdraw")
    page.get_by_role("button", name="Withdraw the source").click()
    page.get_by_role("dialog").get_by_role("button", name="Withdraw the source").click()
    expect(page.get_by_text("Its text is erased")).to_be_visible()
