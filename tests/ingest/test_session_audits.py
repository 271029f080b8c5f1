import pytest
from playwright.sync_api import expect
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score

from ingest.models import AuditAnswer
from ingest.session_audits.actions import create_audit
from ingest.sessions.actions import review_split
from smellsort_site.overview.work import waiting_work
from tests.browser import inspect
from tests.ingest.builders_sessions import make_chat, split
from tests.smellsort.disentangle.chats import RENAME
from tests.team import client_for

FIRST = ["right"] * 7 + ["mixed", "not_coding", "incomplete"]
SECOND = ["right"] * 6 + ["mixed", "right", "mixed", "incomplete"]


@pytest.fixture
def audit(team):
    for number in range(12):
        make_chat(team.project, f"chat-{number}", [RENAME])
    split(team.project)
    auditors = [team.annotator, team.expert]
    return create_audit(project=team.project, actor=team.expert, name="Check", auditors=auditors, size=10, seed=3)


def give(team, member, audit, findings):
    client = client_for(member)
    return [
        client.put(team.url("api:session-audit-item", audit.pk, position), {"finding": finding}).status_code
        for position, finding in enumerate(findings, 1)
    ]


def test_accuracy_and_kappa_match_scipy_and_scikit_learn(team, audit):
    give(team, team.annotator, audit, FIRST)
    give(team, team.expert, audit, SECOND)

    results = client_for(team.owner).get(team.url("api:session-audit-results", audit.pk)).json()

    low, high = binomtest(6, 10).proportion_ci(method="wilson")
    assert results["accuracy"] == pytest.approx({"value": 0.6, "low": low, "high": high})
    kappa = cohen_kappa_score(*([finding == "right" for finding in given] for given in (FIRST, SECOND)))
    assert results["kappa"]["value"] == pytest.approx(kappa)


def test_figures_are_undefined_before_anyone_has_answered(team, audit):
    results = client_for(team.owner).get(team.url("api:session-audit-results", audit.pk)).json()
    assert (results["accuracy"]["value"], results["kappa"]["value"]) == (None, None)


def test_an_expert_who_audits_is_blind_until_they_finish_and_is_then_locked(team, audit):
    give(team, team.annotator, audit, FIRST)
    client, finish = client_for(team.expert), team.url("api:session-audit-progress", audit.pk)
    assert client.post(finish).status_code == 409
    give(team, team.expert, audit, SECOND)
    assert client.get(team.url("api:session-audit-results", audit.pk)).status_code == 409
    assert "70.0%" not in client.get(team.url("session-audit", audit.pk)).text
    assert [(work.done, work.total) for work in waiting_work(team.expert)] == [(10, 10)]

    client.post(finish)

    assert "70.0%" in client.get(team.url("session-audit", audit.pk)).text
    assert give(team, team.expert, audit, ["mixed"]) == [409]
    assert waiting_work(team.expert) == []


def test_the_same_seed_draws_the_same_sessions_and_a_correction_leaves_them(team, audit):
    body = {"name": "Again", "auditors": [team.owner.pk], "size": 10, "seed": 3}
    again = client_for(team.expert).post(team.url("api:session-audit-list"), body).json()
    drawn = list(audit.items.values_list("session", flat=True))
    chat = audit.items.first().session.conversation
    review_split(actor=team.expert, conversation=chat, sessions=[], revision=1, turn_count=1)
    assert list(team.project.session_audits.get(pk=again["id"]).items.values_list("session", flat=True)) == drawn
    assert client_for(team.annotator).get(team.url("api:session-audit-item", audit.pk, 1)).json()["session"] == [1]


@pytest.mark.parametrize(
    ("change", "message"),
    [({"size": 13}, "only 12"), ({"name": "Check"}, "exists already"), ({"multi_turn_only": True}, "no such sessions")],
)
def test_an_audit_that_cannot_be_drawn_says_why(team, audit, change, message):
    body = {"name": "New", "auditors": [team.owner.pk]} | change
    assert message in client_for(team.expert).post(team.url("api:session-audit-list"), body).json()["detail"]


def test_an_outsider_cannot_be_made_an_auditor(team, audit):
    body = {"name": "New", "auditors": [team.outsider.pk]}
    assert client_for(team.expert).post(team.url("api:session-audit-list"), body).status_code == 400


def test_an_expert_starts_an_audit_and_checks_it_from_the_keyboard(team, browser):
    make_chat(team.project, "chat")
    split(team.project)
    page = browser.page(team.expert, team.url("session-audit-list"))
    page.get_by_label("Name").fill("First check")
    page.get_by_label("expert").check()
    inspect(page, "session-audits")
    page.get_by_role("button", name="Start the audit").click()
    page.get_by_role("link", name="Check sessions").click()
    for position, key in ((1, "1"), (2, "p"), (1, "3"), (2, "1")):
        expect(page.get_by_role("heading", level=1)).to_contain_text(f"session {position} of 2")
        page.wait_for_load_state()
        if key == "p":
            inspect(page, "session-audit-item")
        page.keyboard.press(key)
    page.get_by_role("button", name="Finish the audit").click()

    expect(page.locator(".stats")).to_contain_text("50.0%")
    inspect(page, "session-audit")
    assert list(AuditAnswer.objects.order_by("item").values_list("finding", flat=True)) == ["mixed", "right"]


def test_an_auditor_can_finish_early_when_they_say_so(team, audit):
    give(team, team.expert, audit, FIRST[:3])
    client = client_for(team.expert)

    assert client.post(team.url("api:session-audit-progress", audit.pk), {"early": True}).status_code == 200
    assert client.get(team.url("api:session-audit-results", audit.pk)).json()["checked"] == 3


def test_answers_are_deleted_only_by_an_owner_who_has_seen_how_many_there_are(team, audit):
    give(team, team.annotator, audit, FIRST[:3])
    owner, url = client_for(team.owner), team.url("api:session-audit", audit.pk)
    assert "its draw and 3 answers" in owner.get(team.url("session-audit", audit.pk)).text
    give(team, team.expert, audit, FIRST[:1])

    assert client_for(team.expert).delete(f"{url}?answers=4").status_code == 409
    assert "4 answers" in owner.delete(f"{url}?answers=3").json()["detail"]
    assert owner.delete(f"{url}?answers=4").status_code == 204
    assert not AuditAnswer.objects.exists()
