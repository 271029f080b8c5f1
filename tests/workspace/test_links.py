from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from smellsort.errors import RefusedError
from tests.commands import smellsort
from tests.team import PASSWORD, client_for, make_member
from workspace.models import AccessLink, Member, Role, User
from workspace.people import links
from workspace.projects import actions
from workspace.tokens.actions import create_token


def sign_up(link, name, password=PASSWORD):
    client = Client()
    return client, client.post(link, {"username": name, "password": password, "password_again": password})


def test_the_first_link_makes_one_owner_of_the_projects_that_commands_made(db):
    project = actions.get_or_create_project(name="from a command")
    stale, link = links.issue_first_owner_link(), links.issue_first_owner_link()

    assert sign_up(stale, "first")[1].status_code == 410
    client, _ = sign_up(link, "first")

    assert client.get(f"/projects/{project.slug}/people/").status_code == 200
    assert sign_up(link, "second")[1].status_code == 410
    assert links.issue_first_owner_link() is None
    assert actions.get_or_create_project(name="later").members.get().user.username == "first"


def test_the_front_page_says_how_to_begin_before_there_is_an_owner(db, client):
    assert "one-time link" in client.get("/", follow=True).text


def test_an_invitation_works_once_and_gives_its_role(team):
    link = links.invite(actor=team.owner, role=Role.EXPERT)

    sign_up(link, "newcomer")

    assert team.project.members.get(name="newcomer").role == Role.EXPERT
    assert sign_up(link, "late")[1].status_code == 410
    assert link.split("/")[-2] not in str(list(AccessLink.objects.values()))


@pytest.mark.parametrize(
    ("name", "password", "message"),
    [("Annotator-1", PASSWORD, "is taken"), ("newcomer", "short", "too short"), ("newcomer", "password1", "common")],
)
def test_a_refused_sign_up_leaves_the_link_usable(team, name, password, message):
    link = links.invite(actor=team.owner, role=Role.ANNOTATOR)

    assert message in sign_up(link, name, password)[1].text
    assert sign_up(link, "newcomer")[1].status_code == 302


def test_an_expired_link_makes_no_account(team):
    link = links.invite(actor=team.owner, role=Role.ANNOTATOR)
    AccessLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))

    assert sign_up(link, "late")[1].status_code == 410
    assert not User.objects.filter(username="late").exists()


def test_an_account_joins_a_second_project_and_an_owner_is_not_demoted_by_a_link(team):
    for member in (team.outsider, team.owner):
        client_for(member).post(links.invite(actor=team.owner, role=Role.ANNOTATOR))

    roles = dict(team.project.members.values_list("name", "role"))
    assert (roles["outsider"], roles["owner"]) == ("annotator", "owner")


def test_a_newcomer_does_not_inherit_an_imported_raters_work(team):
    imported = actions.rater_named(project=team.project, name="rater-7", kind=Member.Kind.PERSON)

    sign_up(links.invite(actor=team.owner, role=Role.ANNOTATOR), "rater-7")

    imported.refresh_from_db()
    assert imported.user is None
    assert team.project.members.get(user__username="rater-7").name == "rater-7 (2)"


def test_a_removed_owner_cannot_come_back_by_their_own_invitation(team):
    leaver = make_member(team.project, "leaver", Role.OWNER)
    link = links.invite(actor=leaver, role=Role.OWNER)

    actions.remove_member(actor=team.owner, member=leaver)

    assert client_for(leaver).post(link).status_code == 410


def test_a_reset_ends_old_sessions_and_tokens(team):
    old_session = client_for(team.annotator)
    create_token(user=team.annotator.user, name="script")

    sign_up(links.issue_reset_link(actor=team.owner, member=team.annotator), "", "another long phrase")

    assert User.objects.get(username="annotator-1").check_password("another long phrase")
    assert old_session.get(team.url("api:project")).status_code == 401
    assert not team.annotator.user.api_tokens.exists()


def test_an_owner_cannot_take_over_an_account_that_reaches_another_project(team):
    guest = actions.add_member(project=team.outsider.project, user=team.expert.user, role=Role.ANNOTATOR)

    with pytest.raises(RefusedError, match="reaches further"):
        links.issue_reset_link(actor=team.outsider, member=guest)


def test_a_reset_link_dies_when_the_account_joins_another_project(team):
    guest = make_member(team.outsider.project, "guest")
    link = links.issue_reset_link(actor=team.outsider, member=guest)
    actions.add_member(project=team.project, user=guest.user, role=Role.EXPERT)

    assert "Ask for a new link" in sign_up(link, "", "another long phrase")[1].text
    assert User.objects.get(username="guest").check_password(PASSWORD)


def test_the_operator_can_reset_any_account(team):
    url = smellsort("resetlink", "OWNER").stdout.strip()

    assert sign_up(url, "", "another long phrase")[1].status_code == 302
    assert smellsort("resetlink", "nobody").status == 1
