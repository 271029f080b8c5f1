"""Large input is refused quickly, with its limit named."""

import gzip
import socket
from urllib.parse import urlsplit

import pytest
import requests
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError

from smellsort.readers import limits
from smellsort.tables import grids
from tests.annotator.builders_rounds import held_by, make_round
from tests.smellsort.readers.files import lines, read, said
from tests.team import client_for


def announce(url, path, size, headers=""):
    """The answer to a request that sends its headers and nothing more."""
    with socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=60) as connection:
        connection.sendall(
            f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {size}\r\n{headers}\r\n".encode()
        )
        return connection.makefile("rb").read().decode()


def test_the_server_refuses_a_body_before_it_arrives(laptop):
    laptop.serve()
    (owner,) = laptop.enrol("study", "owner")
    uploads, token = "/api/v1/projects/study/sources/", f"Authorization: Bearer {owner.token}\r\n"
    assert "at most 64 KB" in announce(laptop.url, "/sign-in/", 600 << 20, "Expect: 100-continue\r\n")
    assert "at most 1 MB" in announce(laptop.url, uploads, 600 << 20, "Cookie: smellsort_session=madeupmadeup\r\n")
    assert "at most 32 GB" in announce(laptop.url, uploads, 33 << 30, token)
    assert owner.call("POST", "sources/", files={"files": ("a.jsonl", b" " * (3 << 20))})["id"]
    assert "at most 1 MB" in owner.request("POST", "rounds/", data=iter([b" " * (1 << 20), b" "])).json()["detail"]
    as_a_browser = requests.post(f"{laptop.url}/sign-in/", b" " * (50 << 20), headers={"Origin": laptop.url})
    assert (as_a_browser.status_code, "at most 64 KB" in as_a_browser.text) == (413, True)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("{}," * 700_000 + "{}", "50,000 values"),
        ("{}," * 4000 + "{}", "more."),
        ("[" * 2000 + "]" * 2000, "nested"),
        ('"' + "x" * (5 << 20) + '"', "at most 4 MB"),
    ],
    ids=range(4),
)
def test_an_outsized_answer_gets_a_short_refusal(team, answer, cause):
    url = team.url("api:assignment-submit", held_by(make_round(team), team.annotator).first().pk)
    body = f'{{"revision": 0, "answer": [{answer}]}}'
    refusal = client_for(team.annotator).post(url, body, content_type="application/json")
    assert cause in refusal.json()["detail"] and len(refusal.content) < 5000


def test_too_many_files_are_told_to_be_zipped(team, settings):
    settings.DATA_UPLOAD_MAX_NUMBER_FILES = 2
    files = [SimpleUploadedFile("a.jsonl", b"{}") for _ in range(3)]
    assert (
        "Zip them" in client_for(team.owner).post(team.url("source-upload"), {"files": files}, format="multipart").text
    )


def test_an_archive_of_line_ends_and_a_file_of_junk_are_given_up(monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_ALLOWANCE_BYTES", 4 << 20)
    chat = lines({"messages": said("a", "b")})
    assert "nearly empty lines" in read(gzip.compress(chat + b"\n" * (1 << 20)))[1][-1].reason
    (_,), skips = read(chat + b"{}\n" * 20_000)
    assert (len(skips), "rest was not read" in skips[-1].reason) == (10_001, True)


@pytest.mark.parametrize("cell", ["x" * 500, '"' + "x,y\n" * 200 + '"'], ids=["plain", "quoted"])
def test_an_outsized_row_costs_only_itself(monkeypatch, cell):
    monkeypatch.setattr(grids, "MAX_ROW_CHARACTERS", 100)
    monkeypatch.setattr("csv.field_size_limit", int)  # It would outlast the test.
    chats, (skip,) = read(f"id,prompt,answer\n1,a,b\n2,c,{cell}\n3,e,f\n".encode(), "t.csv")
    assert ([chat.id for chat in chats], skip.where) == (["1", "3"], "line 3")


def test_an_outage_does_not_give_away_the_databases_address(client, monkeypatch):
    def fail():
        raise OperationalError('connection to server at "db.internal" failed')

    monkeypatch.setattr("workspace.web.health.connection", type("Down", (), {"cursor": staticmethod(fail)}))
    answer = client.get("/healthz")
    assert (answer.status_code, "db.internal" in answer.text) == (503, False)
