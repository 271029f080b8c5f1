import pytest
from playwright.sync_api import expect

from annotator.labels.blindness import OPERATOR
from annotator.labels.queries import turn_states
from annotator.models import Round
from tests.annotator.builders_labels import HEADER, label_lines, labelled_round
from tests.browser import inspect

pytestmark = pytest.mark.slow

HOSTILE = "<img src=x onerror=alert(1)>"


def upload(name, text):
    return {"name": name, "mimeType": "text/csv", "buffer": text.encode()}


def test_from_a_spreadsheet_to_verdicts_by_keyboard(team, browser):
    lines = label_lines(team.project, ann="- v r a - -", bob="- r - - - -")
    lines[1] = lines[1].replace(",,,", f',1,"print(a, b)",{HOSTILE}')
    table = "\n".join([HEADER.replace("label", "Finding"), *lines, "nowhere,1,ann,__none__,,,"])
    page = browser.page(team.owner, team.url("label-import"))
    page.get_by_label("File").set_input_files(upload("labels.csv", table))
    page.get_by_label("Label", exact=True).select_option("Finding")
    page.get_by_label("Round").fill("Pilot")
    inspect(page, "label-import")
    page.get_by_role("button", name="Import labels").click()
    expect(page.get_by_text("no conversation “nowhere”")).to_be_visible()
    inspect(page, "label-import-report")

    page.get_by_role("link", name="See agreement").click()
    page.get_by_role("link", name="Settle the disputes").click()
    page.get_by_role("button", name="Open adjudication").click()
    inspect(page, "adjudication-queue")
    page.get_by_role("link", name="Start with the first").click()
    page.wait_for_url("**/turns/**")
    expect(page.get_by_text(HOSTILE)).to_be_visible()
    expect(page.locator("#turn-2 mark").first).to_be_visible()
    page.get_by_text("It still prints.").click()
    expect(page.get_by_text("Sorry about that.")).to_be_visible()

    def press(*keys, then_at):
        for key in keys:
            page.keyboard.press(key)
        expect(page.get_by_role("heading", level=1)).to_contain_text(then_at)
        page.wait_for_load_state()

    press("a", "m", "O", "K", "Control+Enter", then_at="turn 2")
    expect(page.locator("#discussion .as-typed")).to_have_text("OK")
    expect(page.locator("#discussion :focus")).to_have_count(0)
    press("r", *"Banned", "Control+Enter", then_at="turn 3")
    press("u", then_at="turn 2")
    page.get_by_text("Make it a codebook example").click()
    inspect(page, "adjudication-turn")
    page.get_by_role("button", name="Add to the next version").click()
    expect(page.get_by_text("Added to")).to_be_visible()
    page.wait_for_load_state()
    press("j", then_at="turn 3")
    press("Enter", then_at="turn 1")
    press("1", "2", "/", *"incompl", "Enter", "Enter", then_at="Adjudication")

    expect(page.get_by_text("No dispute is waiting")).to_be_visible()
    verdicts = [
        (state.labels, state.verdict.reason) for state in turn_states(Round.objects.get(), OPERATOR) if state.verdict
    ]
    assert verdicts == [(["must_not_violation"], "Banned"), ([], ""), (["ambiguous_instruction"], "")]
    page.goto(team.url("adjudication-list"))
    inspect(page, "adjudication-list")


def test_figures_lead_to_their_turns(team, browser):
    labelled_round(team.project, name="Pilot", ann="- v r a - - - r v", bob="- r r - - - - r -")
    labelled_round(team.project, name="Main", ann="- v r a - - - r v", bob="- v r a - - - - v", cy="a v r . . . - r v")
    page = browser.page(team.expert, team.url("agreement"))
    page.get_by_label("Pilot").check()
    page.get_by_role("button", name="Show").click()
    expect(page.get_by_role("heading", name="round by round")).to_be_visible()
    page.wait_for_load_state()
    assert page.locator(".figure img").evaluate_all("all => all.map(image => image.naturalWidth > 0)") == [True, True]
    inspect(page, "agreement")

    page.get_by_role("link", name="ann and bob").click()
    expect(page.locator(".figure img")).not_to_have_js_property("naturalWidth", 0)
    inspect(page, "agreement-pair")
    page.go_back()
    page.get_by_role("link", name="Code Rollback", exact=True).first.click()
    inspect(page, "agreement-code")
    page.get_by_role("link", name="Code Rollback ↔ Must-Not Violate").click()
    page.get_by_role("link", name="turn 2").click()
    expect(page.get_by_text("not open for adjudication yet")).to_be_visible()

    page.goto(team.url("agreement-tables"))
    page.get_by_label("Files").set_input_files(upload("wide.csv", "item,ann,bob\n1,x,x\n2,y,y\n3,x,y\n"))
    page.get_by_role("button", name="Score").click()
    expect(page.locator(".stats")).to_contain_text("0.40")
    inspect(page, "agreement-tables")
