"""What someone typed or submitted in a browser is not lost without their say."""

import pytest
from django.conf import settings
from django.contrib.sessions.models import Session as SignIn
from playwright.sync_api import expect

from annotator.models import Submission, Verdict
from annotator.rounds.actions import close_round
from ingest.models import Sample
from tests.annotator.builders_labels import opened_round
from tests.annotator.builders_rounds import make_round
from tests.annotator.test_reader_browser import expect_session, open_reader, press
from tests.browser import inspect
from tests.ingest.builders_sources import chat, make_source, whole_sessions
from tests.team import PASSWORD, client_for


@pytest.fixture
def left_offline(team, browser):
    """A blank tab of a browser in which a submit never reached the server, and the round."""
    browser.expects_failed_requests = True
    round = make_round(team)
    page = open_reader(browser, team, round)
    page.route("**/submit/", lambda route: route.abort())
    press(page, "Enter")
    expect_session(page, round, 1)
    other = page.context.new_page()
    page.close()
    return other, round


def test_any_page_sends_waiting_work_but_only_for_its_author(team, browser, left_offline):
    page, _ = left_offline
    name = settings.SESSION_COOKIE_NAME
    for member, done in ((team.second_annotator, 0), (team.annotator, 1)):
        page.context.add_cookies([{"name": name, "value": client_for(member).cookies[name].value, "url": browser.url}])
        page.goto(team.url("my-work"))
        expect(page.locator("main")).to_contain_text(f"{done} of 2")
    assert Submission.objects.get().assignment.rater == team.annotator


def test_refused_work_is_kept_until_it_is_discarded(team, left_offline):
    page, round = left_offline
    close_round(actor=None, round=round)
    page.goto(team.url("my-work"))
    expect(page.get_by_text("was not saved, and is kept in this browser")).to_be_visible()
    page.wait_for_load_state("networkidle")
    inspect(page, "refused-work")
    page.get_by_role("button", name="Discard it").click()
    page.get_by_role("dialog").get_by_role("button", name="Discard").click()
    page.wait_for_function("() => localStorage.length === 0")


def test_a_write_is_not_taken_for_another_members(team):
    url = team.url("api:round-next", make_round(team).pk)
    headers = {"X-Author": str(team.second_annotator.user_id)}
    assert client_for(team.annotator).post(url, {}, headers=headers).status_code == 403


def test_a_verdict_outlasts_an_expired_sign_in_and_a_second_enter_decides_nothing(team, browser):
    round = opened_round(team, ann="- r r", bob="- - -")
    page = browser.page(team.expert, team.url("adjudication-turn", round.items.get().pk, 2))
    page.get_by_label("Reason").fill("It is back.")
    SignIn.objects.all().delete()
    page.get_by_role("button", name="Save and go on").click()
    page.get_by_label("Name").fill("EXPERT")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_label("Reason")).to_have_value("It is back.")
    page.clock.set_fixed_time("2026-01-01")
    with page.expect_navigation():
        page.get_by_role("button", name="Save and go on").click()
    press(page, "Enter")
    page.wait_for_load_state("networkidle")
    assert [verdict.reason for verdict in Verdict.objects.all()] == ["It is back."]


def test_a_sample_is_drawn_from_the_frame_that_the_form_shows(team, browser):
    make_source(team.project, [chat(key, key, "b", "c", "d", model=key) for key in ("wombat", "quokka")])
    whole_sessions(team.project)
    page = browser.page(team.expert, team.url("sample-create"))
    page.get_by_label("Name", exact=True).fill("Mine")
    page.get_by_label("Model").select_option("wombat")
    expect(page.locator("#frame")).to_contain_text("In the frame1")
    inspect(page, "sample-form")
    page.get_by_role("button", name="Draw the sample").click()
    expect(page.get_by_role("heading", name="Mine")).to_be_visible()
    assert Sample.objects.get().frame_size == 1


def test_reloading_the_people_page_makes_no_second_invitation(team, browser):
    page = browser.page(team.owner, team.url("member-list"))
    page.get_by_role("button", name="Make invitation link").click()
    expect(page.get_by_label("Invitation link")).to_be_visible()
    page.reload()
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)
