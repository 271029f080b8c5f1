import pytest
from django.utils import timezone

from ingest.models import Split
from ingest.sessions import batches, jobs
from ingest.sessions.actions import review_split, start_split
from ingest.sessions.store import session_for
from ingest.sources.actions import delete_source, store_conversations
from smellsort import disentangle
from smellsort.chat import Conversation
from tests.commands import smellsort
from tests.ingest.builders_sessions import all_sessions, extend, make_chat, split
from tests.smellsort.disentangle.chats import INVOICES, RENAME, RENAME_ERROR, RENAME_MORE, SOUP, turns
from tests.team import client_for
from workspace.jobs.actions import resume_job
from workspace.jobs.workers import run_unclaimed_jobs


def test_the_command_stores_sessions_and_then_has_nothing_to_do(team):
    make_chat(team.project, "mixed")
    make_chat(team.project, "dinner", [SOUP])

    first, second = (smellsort("split", "--project", "study", "--json") for _ in range(2))

    assert (first.status, first.json["split"], first.json["sessions"], first.json["multi_turn"]) == (0, 2, 2, 1)
    assert (second.json["split"], second.json["sessions"]) == (0, 2)
    assert dict(team.project.sessions.values_list("key", "programming_languages")) == {
        "mixed:1,4": ["Python"],
        "mixed:2": ["SQL"],
    }


def test_a_model_option_without_the_model_method_is_wrong_usage(team):
    outcome = smellsort("split", "--project", "study", "--only-unsure")
    assert (outcome.status, outcome.stderr) == (2, "Error: --only-unsure needs --method llm.\n")


def test_only_a_missing_language_is_filled_in(team):
    russian = [("Почему этот цикл не выводит последнюю строку?", "")]
    make_chat(team.project, "unsaid", russian, language="")
    make_chat(team.project, "said", russian, language="Bulgarian")
    split(team.project)
    assert dict(team.project.conversations.values_list("key", "language")) == {"unsaid": "Russian", "said": "Bulgarian"}


def test_an_extended_conversation_is_split_again_and_its_old_session_stays(team):
    chat = make_chat(team.project, "chat", [RENAME, RENAME_ERROR])
    split(team.project)
    extend(chat, RENAME_MORE)
    split(team.project)
    assert dict(team.project.sessions.values_list("key", "is_current")) == {"chat:1-2": False, "chat:1-3": True}


def test_a_session_made_for_labels_is_not_current_until_a_split_finds_it(team):
    chat = make_chat(team.project, "chat")
    session = session_for(conversation=chat, turn_numbers=[4, 1])
    assert (session.is_current, session.programming_languages) == (False, ["Python"])
    split(team.project)
    again = session_for(conversation=chat, turn_numbers=[1, 4])
    assert (again.pk, again.is_current) == (session.pk, True)


def test_a_correction_survives_later_runs_and_an_extension(team):
    chat = make_chat(team.project, "chat", [RENAME, SOUP, INVOICES])
    split(team.project)
    review_split(actor=team.expert, conversation=chat, sessions=[[1, 2]], revision=1, turn_count=3)

    split(team.project, again=True)
    assert all_sessions(team.project) == {"chat": [[1, 2]]}

    extend(chat, RENAME_MORE)
    split(team.project)
    split(team.project, again=True)
    assert all_sessions(team.project) == {"chat": [[1, 2, 4]]}
    assert Split.objects.values_list("method", "needs_review").get() == ("person", True)


def test_a_correction_made_while_the_job_computes_wins(team, monkeypatch):
    chat = make_chat(team.project, "chat")

    def corrected_meanwhile(turns, split_locally=disentangle.split_locally):
        review_split(actor=team.expert, conversation=chat, sessions=[[3]], revision=0, turn_count=4)
        return split_locally(turns)

    monkeypatch.setattr(disentangle, "split_locally", corrected_meanwhile)
    assert split(team.project)["split"] == 0
    assert all_sessions(team.project) == {"chat": [[3]]}


def test_a_large_split_fans_out_and_resumes_where_it_stopped(team, monkeypatch):
    monkeypatch.setattr(jobs, "PART_SIZE", 4)
    monkeypatch.setattr(batches, "_MOST_TURNS", 2)
    for number in range(10):
        make_chat(team.project, f"chat-{number}", [RENAME])
    calls = []

    def failing_once(turns, split_locally=disentangle.split_locally):
        calls.append(turns)
        if len(calls) == 7:
            raise OSError("The disk is full.")
        return split_locally(turns)

    monkeypatch.setattr(disentangle, "split_locally", failing_once)
    job = start_split(project=team.project, actor=team.expert)
    run_unclaimed_jobs()
    job.refresh_from_db()
    assert (job.state, job.parts.count(), team.project.sessions.count()) == ("failed", 3, 6)

    resume_job(actor=team.expert, job=job)
    run_unclaimed_jobs()
    job.refresh_from_db()
    assert (job.state, job.result["split"], team.project.sessions.count(), len(calls)) == ("done", 10, 10, 11)


def test_queries_do_not_grow_with_the_conversations(team, django_assert_max_num_queries):
    for number in range(40):
        make_chat(team.project, f"chat-{number}", [RENAME])
    with django_assert_max_num_queries(60):
        split(team.project)
    client = client_for(team.expert)
    with django_assert_max_num_queries(25):
        assert "renames my photos" in client.get(team.url("session-list")).text


@pytest.mark.parametrize("state", [{"withdrawn_at": timezone.now()}, {"is_simulated": True}])
def test_a_withdrawn_or_simulated_source_is_left_alone(team, state):
    make_chat(team.project, "chat")
    team.project.sources.update(**state)
    assert split(team.project)["split"] == 0


def test_a_second_click_starts_no_second_job(team):
    client = client_for(team.expert)
    assert len({client.post(team.url("api:split")).json()["id"] for _ in range(2)}) == 1


def test_deleting_the_export_that_extended_a_conversation_brings_its_session_back(team):
    def imported(*pairs):
        source = team.project.sources.create(name=f"{len(pairs)} turns")
        store_conversations(source=source, conversations=[Conversation("chat", tuple(turns(*pairs)))])
        split(team.project)
        return source

    imported(RENAME, INVOICES)
    review_split(
        actor=team.expert, conversation=team.project.conversations.get(), sessions=[[1], [2]], revision=1, turn_count=2
    )
    delete_source(actor=team.owner, source=imported(RENAME, INVOICES, RENAME_MORE))
    run_unclaimed_jobs()
    assert all_sessions(team.project) == {"chat": [[2]]}

    split(team.project)
    assert all_sessions(team.project) == {"chat": [[1], [2]]}
