"""A chat is one thing, however often and in whatever state it arrives."""

from dataclasses import replace

import pytest

from annotator.models import Mark
from ingest.explore.filters import Filters, filtered_conversations
from ingest.models import Conversation, Source, Split
from ingest.sources.deleting import Deletion
from smellsort.chat import Step, Turn
from tests.agent_logs import LOGS, REJECTION, ClaudeLog
from tests.annotator.builders_rounds import make_round, marked, rate_next
from tests.commands import smellsort
from tests.ingest.builders_sources import chat, make_source, whole_sessions
from tests.smellsort.readers.files import only, texts
from tests.team import client_for
from workspace.jobs.workers import run_unclaimed_jobs


def stored(project):
    return {row.key: texts(row.as_chat()) for row in project.conversations.filter(replaced_by=None)}


def found(project, **filters):
    run_unclaimed_jobs()
    return sorted(filtered_conversations(project, Filters(**filters)).values_list("key", flat=True))


def delete(team, source):
    assert client_for(team.owner).delete(team.url("api:source", source.pk)).status_code == 202
    run_unclaimed_jobs()


def growing():
    log = ClaudeLog().user("Go.").says("Looking.").runs("ls").says("Done.").user("Again.").runs("make wombat")
    return log.edits("a.py", "a", "b", REJECTION + "Stop.").says("Stopped.")


@pytest.mark.parametrize("step", [1, -1, 3])
def test_a_log_saved_after_each_line_is_one_chat(team, tmp_path, step):
    saved = growing().saved.splitlines(keepends=True)
    for length in [*range(1, len(saved) + 1)[::step], len(saved)]:
        (tmp_path / "s.jsonl").write_bytes(b"".join(saved[:length]))
        assert smellsort("import", tmp_path / "s.jsonl", "--project", team.project.slug).status == 0
    assert Conversation.objects.get().as_chat() == only(growing().saved)
    assert found(team.project, query="wombat") == ["s"]


def test_importing_a_log_folder_again_adds_only_what_is_new(db, tmp_path):
    def nightly():
        report = smellsort("import", tmp_path / "logs", "--project", "p", "--json").json
        return report["imported"], report["extended"], report["duplicates"], Source.objects.count()

    (tmp_path / "logs").mkdir()
    for name in ("aider", "cursor", "copilot", "specstory"):
        (tmp_path / "logs" / name).write_bytes(LOGS[name])
    assert [nightly(), nightly()] == [(4, 0, 0, 1), (0, 0, 4, 1)]
    with (tmp_path / "logs/aider").open("a") as log:
        log.write("\n#### Thanks.  \n\nWelcome.\n")
    (tmp_path / "logs/new.jsonl").write_bytes(LOGS["claude-code"])
    assert nightly() == (1, 1, 3, 2)


def test_a_better_reading_replaces_release_ones_and_its_labels_stay(team):
    later = only(growing().saved)
    steps = tuple(Step(step.kind, step.name, step.content) for turn in later.turns[1:] for step in turn.steps)
    first = replace(later.turns[0], steps=tuple(Step(s.kind, s.name, s.content) for s in later.turns[0].steps))
    make_source(team.project, [replace(later, turns=(first, Turn(2, "Again.", "Stopped.", steps)), metadata={})])
    whole_sessions(team.project)
    Split.objects.create(
        conversation=Conversation.objects.get(), project=team.project, needs_review=False, confidence=1, turn_count=2
    )
    round = make_round(team, sessions=list(team.project.sessions.all()), open_coding=True)
    rate_next(team.annotator, round, marked(2, note="Gave up", quote="Stopped."))

    make_source(team.project, [later])
    assert (stored(team.project), found(team.project)) == ({"s": texts(later)}, ["s"])
    assert [session.key for session in team.project.sessions.filter(is_current=True)] == ["s:1-3"]
    assert Mark.objects.get().rating.turn.reply == "Stopped."


@pytest.mark.parametrize("is_january_deleted", [True, False])
def test_a_chat_goes_with_the_last_export_that_brought_it(team, is_january_deleted):
    january = [chat("a", "1", "2"), chat("b", "3", "4")]
    february = [chat("a", "1", "2"), chat("b", "3", "4", "5", "6"), chat("c", "7", "8")]
    sources = [make_source(team.project, january), make_source(team.project, february)]
    gone, left = sources if is_january_deleted else sources[::-1]
    announced = Deletion(gone).counts()
    assert (announced["removed"], announced["removed_turns"]) == ((0, 0) if is_january_deleted else (1, 1))
    delete(team, gone)
    assert stored(team.project) == {one.id: texts(one) for one in (february if is_january_deleted else january)}
    delete(team, left)
    assert not Conversation.objects.exists()


def test_search_and_filters_reach_steps(team):
    failing = ClaudeLog("failing").user("Go.").runs("pytest", "Exit code 1\nquokka", is_error=True)
    make_source(team.project, [only(growing().saved), only(failing.saved), chat("plain", "a.py", "make")])
    assert found(team.project, query="quokka") == found(team.project, has_failure=True) == ["failing"]
    assert found(team.project, has_rejection=True) == found(team.project, file="a.py") == ["s"]
    assert found(team.project, has_edit=True) == ["s"]
