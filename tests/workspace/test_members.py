import pytest

from smellsort.errors import InputError
from tests.team import client_for
from workspace.models import Member, Project, User
from workspace.projects import actions


def test_the_last_owner_cannot_step_down_leave_or_delete_their_account(team):
    client, url = client_for(team.owner), team.url("api:member", team.owner.pk)

    answers = [
        client.put(url, {"role": "expert", "languages": []}),
        client.delete(url),
        client.delete("/api/v1/account/"),
    ]

    assert [answer.status_code for answer in answers] == [409] * 3
    assert "only owner" in answers[0].json()["detail"]


def test_a_removed_member_loses_access_and_gets_the_same_identity_back(team):
    client_for(team.owner).delete(team.url("api:member", team.annotator.pk))

    assert client_for(team.annotator).get(team.url("my-work")).status_code == 404
    assert actions.add_member(project=team.project, user=team.annotator.user, role="annotator") == team.annotator


def test_a_deleted_account_leaves_its_rater(team):
    client_for(team.annotator).delete("/api/v1/account/")

    assert not User.objects.filter(username="annotator-1").exists()
    assert Member.objects.filter(pk=team.annotator.pk, name="annotator-1", user=None, is_active=False).exists()


def test_languages_are_tidied(team, client):
    client_for(team.annotator).post(team.url("my-languages"), {"languages": "russian，english ;"}, format="multipart")

    team.annotator.refresh_from_db()
    assert team.annotator.languages == ["English", "Russian"]


def test_only_owners_create_projects(team):
    assert client_for(team.expert).post("/api/v1/projects/", {"name": "mine"}).status_code == 409
    assert client_for(team.outsider).post("/api/v1/projects/", {"name": "mine"}).json()["role"] == "owner"


@pytest.mark.parametrize(("name", "slug"), [("Study", "study-2"), ("../..", "project"), ("代码 研究", "代码-研究")])
def test_any_name_gives_a_project_its_own_address(team, name, slug):
    actions.get_or_create_project(name=name)

    assert Project.objects.get(name=name).slug == slug
    assert client_for(team.owner).get(f"/projects/{slug}/people/").status_code == 200


@pytest.mark.parametrize("name", [" ", "two\nlines", "x" * 101])
def test_an_unusable_project_name_is_refused(db, name):
    with pytest.raises(InputError):
        actions.get_or_create_project(name=name)


def test_the_audit_trail_names_who_did_what(team):
    client = client_for(team.owner)
    client.put(team.url("api:member", team.annotator.pk), {"role": "expert", "languages": []})

    last = client.get(team.url("api:event-list")).json()["results"][-1]

    assert (last["actor"], last["summary"]) == ("owner", "Made annotator-1 an expert")
