"""Works a board in the browser as a person does."""

from playwright.sync_api import expect


class BoardPage:
    def __init__(self, page):
        self.page = page
        expect(page.locator(".is-cursor")).to_be_visible()

    def card(self, number):
        return self.page.locator(f'[data-card="{number}"]')

    def head(self, name):
        return self.page.locator(".pile-head").filter(has=self.page.get_by_role("heading", name=name, exact=True))

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def answer(self, key, *texts):
        """Presses a key, and types an answer to each question that follows."""
        self.press(key)
        for text in texts:
            self.page.keyboard.insert_text(text)
            self.press("Enter")

    def select(self, first, *others):
        self.card(first).click()
        self.press("Space")
        for number in others:
            self.card(number).click(modifiers=["ControlOrMeta"])

    def piles(self):
        """The cards of each pile and tray that has any, with `/` between nested names."""
        return self.page.evaluate(
            """() => {
              const name = (pile) => pile.querySelector("h2").textContent;
              const path = (pile) => pile ? [...path(pile.parentNode.closest(".pile")), name(pile)] : [];
              const piles = {};
              for (const card of document.querySelectorAll(".sort-card")) {
                (piles[path(card.closest(".pile")).join("/")] ??= []).push(Number(card.dataset.card));
              }
              Object.values(piles).forEach((cards) => cards.sort((a, b) => a - b));
              return piles;
            }"""
        )

    def expect_saving(self, state="saved"):
        expect(self.page.locator("[data-saving]")).to_have_attribute("data-state", state)

    def submit(self):
        self.page.get_by_role("button", name="Submit my sort").click()
        self.page.get_by_role("dialog").get_by_role("button", name="Submit my sort").click()
        expect(self.page.get_by_text("Your sort is submitted.")).to_be_visible()
