from rest_framework.test import APIClient

from tests.team import PASSWORD, client_for, make_user


def sign_in(client, name, password=PASSWORD):
    return client.post("/sign-in/", {"username": name, "password": password})


def test_an_annotator_lands_on_their_work(team, client):
    sign_in(client, "Annotator-1")

    assert client.get("/", follow=True).redirect_chain[-1][0] == team.url("my-work")


def test_guessing_is_throttled_for_every_spelling_of_one_name_and_no_other(team, client):
    for name in ("owner", "Owner", "OWNER", " owner", "ｏwner"):
        sign_in(client, name, "a wrong guess")

    assert sign_in(client, "owner").status_code == 429
    assert sign_in(client, "expert").status_code == 302


def test_a_token_works_until_it_is_revoked(team):
    owner = client_for(team.owner)
    token = owner.post("/api/v1/tokens/", {"name": "script"}).json()
    script = APIClient(headers={"Authorization": f"Bearer {token['secret']}"})

    assert script.get(team.url("api:project")).json()["role"] == "owner"
    assert token["secret"] not in owner.get("/api/v1/tokens/").text
    owner.delete(f"/api/v1/tokens/{token['id']}/")
    assert script.get(team.url("api:project")).status_code == 401


def test_a_signed_in_write_needs_the_csrf_token(team):
    client = APIClient(enforce_csrf_checks=True)
    client.cookies = client_for(team.owner).cookies

    assert client.put(team.url("api:project"), {"name": "other"}).status_code == 403
    assert "That form has expired" in client.post(team.url("project-settings")).text


def test_pages_forbid_inline_script_and_other_hosts(db, client):
    assert client.get("/sign-in/")["Content-Security-Policy"].startswith("default-src 'self';")


def test_a_name_signs_in_in_any_letter_case_of_any_script(client, db):
    make_user("Özge")
    assert client.post("/sign-in/", {"username": "özge", "password": PASSWORD}).status_code == 302
