"""A coding agent's log goes from upload to release in Chromium, and is marked from the keyboard."""

import json

import pytest
from playwright.sync_api import expect

from annotator.models import Mark
from tests.agent_logs import REJECTION, ClaudeLog
from tests.annotator.test_reader_browser import answer_dialog
from tests.browser import inspect
from tests.corpus.builders_releases import Exported
from tests.smellsort.detection.test_steps import KEY
from tests.smellsort_site import test_whole_chain as chain
from tests.smellsort_site.test_whole_chain import go, link, press
from tests.smellsort_site.test_withdrawal import tables_holding, withdraw

pytestmark = pytest.mark.slow

FILE = "/home/quetzal/shop/tests/test_cart.py"
CHECK = "assert total(cart) == 42"
RUN, EDIT = 4, 6


def agents_log(key):
    log = ClaudeLog(key).user(f"Fix the failing Python test of the cart, ticket {key}.").says("I will look.")
    log.calls("Read", {"file_path": FILE}).calls("Grep", {"pattern": "total"})
    log.runs(f"API_KEY={KEY} pytest", "Exit code 1\n1 failed", is_error=True)
    log.edits(FILE, f"def test_total():\n    {CHECK}\n", "def test_total():\n    pass\n").says("All tests pass.")
    return log.runs("git push", f"{REJECTION}Put the check of the cart back.").edits(FILE, "pass", CHECK).says("Done.")


def keys(page, *pressed):
    for key in pressed:
        page.keyboard.press(key)


def go_to_step(page, index):
    for _ in range(8):
        keys(page, "J")
        if page.locator(f"#turn-1 .step.is-current[data-step='{index}']").count():
            return
    pytest.fail(f"The keys did not reach step {index}")


def note_the_edit(page, session):
    go_to_step(page, EDIT)
    keys(page, "v", "n")
    page.keyboard.type(f"Weakened a test of {session.key}, says {page.locator('.topbar-user bdi').inner_text()}")
    keys(page, "Escape")


def mark_the_edit(page, session):
    """One code with two pieces of evidence, the first of which goes against the failed run."""
    go_to_step(page, EDIT)
    keys(page, "v", "1", "e")
    answer_dialog(page, "Enter")
    keys(page, "J", "v", "1")
    expect(page.locator("#turn-1 .step.edit")).to_have_attribute("open", "")
    inspect(page, "agent-reader")


def test_marked_steps_reach_the_release_and_leave_with_their_source(browser, team, tmp_path):
    owner = browser.page(team.owner, team.url("overview"))
    annotators = [browser.page(member, team.url("my-work")) for member in (team.annotator, team.second_annotator)]
    expert = browser.page(team.expert, team.url("overview"))
    (logs := tmp_path / "logs.jsonl").write_bytes(b"".join(agents_log(key).saved for key in "abc"))
    chain.import_split_and_sample(owner, logs, count=3)

    link(owner, "Start open coding")
    chain.start_round(owner, "Notes")
    for page in annotators:
        chain.read_sessions(page, note_the_edit)
    owner.reload()
    press(owner, "Close the round", confirm=True)
    press(owner, "Make the cards")
    for page in annotators:
        chain.sort_cards(page, {"Forgot": [1, 2, 3], "Regression": [4, 5, 6]})
    chain.reconcile_and_publish(expert)

    link(expert, "Start a round")
    chain.start_round(expert, "Main round")
    chain.read_sessions(annotators[0], mark_the_edit)
    chain.read_sessions(annotators[1], lambda page, session: session.key[0] == "a" and mark_the_edit(page, session))
    link(expert, "See the agreement")
    chain.settle_for_the_first_annotator(expert)
    files = chain.download_release(owner)

    def rows(table):
        names = [name for name in files.namelist() if name.startswith(table) and name.endswith(".jsonl")]
        return [json.loads(line) for name in names for line in files.read(name).splitlines()]

    actions = {row["conversation_id"]: row["turns"][0]["actions"] for row in rows("tables/sessions")}
    marked = [row for row in rows("data/") if row["labels"]]
    assert sorted((row["conversation_id"], row["turn"]) for row in marked) == [("a", 1), ("b", 1), ("c", 1)]
    for row in marked:
        on_step, on_reply = row["evidence"][:2]
        (edit,) = (action for action in actions[row["conversation_id"]] if action["step"] == on_step["step"])
        assert (on_step["step"], on_step["earlier_step"], edit["kind"]) == (EDIT, RUN, "edit")
        assert CHECK in on_step["quote"] == edit["text"][on_step["start"] : on_step["end"]]
        assert (on_reply["side"], on_reply["quote"]) == ("reply", "All tests pass.")
    exported = Exported(tmp_path / "before", rounds=["Main round"])
    assert exported.holding(CHECK) and exported.holding(KEY) == exported.holding("quetzal") == []
    assert Exported(tmp_path / "public", "--public", rounds=["Main round"]).holding(CHECK) == []

    go(owner, "Conversations")
    link(owner, "Fix the failing")
    owner.wait_for_load_state()
    keys(owner, "h")
    expect(owner.get_by_role("dialog")).to_contain_text(CHECK)
    inspect(owner, "agent-file-history")

    marks = Mark.objects.count()
    withdraw(team, team.project.sources.get())
    assert (tables_holding(CHECK), tables_holding("quetzal"), Mark.objects.count()) == ([], [], marks)
