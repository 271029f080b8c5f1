from playwright.sync_api import expect

from tests.browser import inspect
from tests.corpus.builders_releases import add_chats, add_round, both


def test_an_expert_revises_the_taxonomy_and_sees_which_labels_need_another_look(team, browser):
    add_chats(team.project, ["chat"])
    add_round(team.project, "pilot", both("chat", 2, "repetitive_response", 1))
    page = browser.page(team.expert, team.url("taxonomy-list"))
    inspect(page, "taxonomy-list")

    page.get_by_role("button", name="Revise the current version").click()
    page.locator("#code-code_rollback").get_by_role("link", name="Edit").click()
    page.get_by_text("Add an example").click()
    page.get_by_label("Conversation id").fill("chat")
    page.get_by_label("Turn", exact=True).fill("3")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_role("link", name="Example (turn 3 of chat)")).to_be_visible()
    inspect(page, "code")
    page.get_by_label("Definition").fill("The reply brings back a fault that the session had already mended.")
    page.get_by_role("button", name="Save").click()
    page.locator("#code-repetitive_response").get_by_role("link", name="Edit").click()
    page.get_by_label("Split into").fill("Same code\nSame advice")
    page.get_by_role("button", name="Split").click()
    inspect(page, "version")
    page.get_by_role("link", name="Review and publish").click()
    page.get_by_label("Code Rollback").check()
    inspect(page, "version-publish")
    page.get_by_role("button", name="Publish").click()

    page.get_by_role("link", name="Tree figure").click()
    page.wait_for_load_state()
    expect(page.get_by_role("img", name="The tree of codes")).not_to_have_js_property("naturalWidth", 0)
    inspect(page, "version-figure")
    page.get_by_role("link", name="Changes").click()
    expect(page.get_by_role("row", name="Code Rollback reworded")).to_be_visible()
    page.get_by_role("link", name="Labels that need another look").click()
    expect(page.get_by_role("row", name="Turn 2 of chat")).to_contain_text("Same code, Same advice")
    inspect(page, "lineage")
