from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile

from ingest.explore.filters import Filters, filtered_conversations
from ingest.models import Conversation, Source
from ingest.samples.actions import draw_sample
from ingest.sources.actions import store_conversations
from tests.ingest.builders_sources import chat, log_line, make_source, uploaded, whole_sessions
from tests.team import client_for
from workspace.jobs.workers import run_unclaimed_jobs


def test_the_api_uploads_previews_maps_and_imports(team):
    client = client_for(team.owner)
    file = SimpleUploadedFile("t.csv", b"Ticket;Side;Said\n1;user;a\n1;bot;b\n2;ghost;c\n")
    pk = client.post(team.url("api:source-list"), {"files": [file]}, format="multipart").data["id"]
    unmapped = client.post(team.url("api:source-preview", pk), {}).data
    assert (unmapped["conversations"], unmapped["headers"]) == ([], ["Ticket", "Side", "Said"])
    options = {"columns": {"conversation_id": "Ticket", "role": "Side", "content": "Said"}}
    (shown,) = client.post(team.url("api:source-preview", pk), options).json()["conversations"]
    assert not Conversation.objects.exists()

    assert [client.post(team.url("api:source-import", pk), options).status_code for _ in range(2)] == [202, 409]
    run_unclaimed_jobs()
    assert [row.as_chat().turns[0].reply for row in Conversation.objects.all()] == [shown["messages"][1]["content"]]
    assert client.get(team.url("api:source-skips", pk)).data["results"][0]["where"] == "line 4"
    assert "ghost" in client.get(team.url("source-skips", pk)).text


def test_only_a_named_licence_makes_a_source_public_and_never_lmsys(team):
    own, lmsys = make_source(team.project, []), make_source(team.project, [], format="lmsys", sharing="forbidden")

    def make_public(source, licence):
        body = {"licence": licence, "sharing": "public"}
        return client_for(team.owner).put(team.url("api:source", source.pk), body).status_code

    assert [make_public(own, ""), make_public(own, "Our terms"), make_public(lmsys, "MIT")] == [400, 200, 409]
    assert list(Source.objects.order_by("pk").values_list("sharing", flat=True)) == ["public", "forbidden"]


def test_deleting_a_source_takes_back_all_that_it_brought(team):
    first = make_source(team.project, [chat("kept", "a", "b")])
    later = make_source(team.project, [chat("kept", "a", "b", "wombat", "d"), chat("own", "wombat", "y")])
    whole_sessions(team.project)
    run_unclaimed_jobs()
    assert client_for(team.owner).delete(team.url("api:source", later.pk)).status_code == 202
    run_unclaimed_jobs()
    assert [row.as_chat() for row in Conversation.objects.all()] == [chat("kept", "a", "b")]
    assert (Source.objects.get(), team.project.sessions.count()) == (first, 0)
    assert not filtered_conversations(team.project, Filters(query="wombat")).exists()
    store_conversations(source=first, conversations=[chat("kept", "a", "b")])
    assert first.duplicates == 1


def test_a_used_source_cannot_be_deleted_until_its_sample_is(team):
    source, client = make_source(team.project, [chat("c", *"abcd")]), client_for(team.owner)
    whole_sessions(team.project)
    sample = draw_sample(project=team.project, actor=None, name="s")
    assert "withdraw it instead" in client.delete(team.url("api:source", source.pk)).data["detail"]
    assert client.delete(team.url("api:sample", sample.pk)).status_code == 204
    assert client.delete(team.url("api:source", source.pk)).status_code == 202


def test_discarding_an_upload_removes_its_file(team, settings, django_capture_on_commit_callbacks):
    source = uploaded(team.owner, log_line("c", "a"))
    (stored,) = Path(settings.MEDIA_ROOT).glob("uploads/*")
    with django_capture_on_commit_callbacks(execute=True):
        client_for(team.owner).post(team.url("source-delete", source.pk))
    assert (stored.exists(), Source.objects.count()) == (False, 0)
