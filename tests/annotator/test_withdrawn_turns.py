"""Withdrawing a later export, which only added turns to conversations of another source."""

import pytest

from annotator.adjudication.actions import add_comment, give_verdict, open_adjudication
from annotator.models import Assignment, Mark
from annotator.reader.actions import save_draft, take_next
from annotator.reader.answers import MarkAnswer, TurnAnswer
from annotator.rounds.actions import close_round
from annotator.rounds.cards import make_cards
from annotator.rounds.raters import even_out
from detectors.models import Run
from detectors.runs.actions import start_run
from ingest.models import Session
from smellsort.errors import RefusedError
from smellsort_site.withdrawal.actions import withdraw_source
from tests.annotator.builders_rounds import held_by, make_round, marked, rate_next
from tests.corpus.builders_releases import add_round, both
from tests.detectors.builders_studies import run_rules
from tests.ingest.builders_sources import chat, make_source, whole_sessions
from tests.scripted_model import ScriptedModel
from tests.smellsort.detection.chats import fenced
from tests.smellsort_site.test_withdrawal import SECRET, tables_holding
from workspace.jobs.actions import cancel_job
from workspace.jobs.workers import run_unclaimed_jobs

OLD = fenced("rows = load(1)\ntotal = add(rows)\nshow(total, 1)")


@pytest.fixture
def later(team):
    first = ("Sum the wombat table.", OLD)
    make_source(team.project, [chat("grown", *first), chat("kept", "a", "b")])
    source = make_source(team.project, [chat("grown", *first, f"It crashes on {SECRET}.", OLD)])
    whole_sessions(team.project)
    return source


def withdraw(team, source):
    withdraw_source(actor=team.owner, source=source)
    run_unclaimed_jobs()


def test_its_quotes_and_findings_go_and_those_of_other_turns_stay(team, later):
    round = make_round(team, sessions=[Session.objects.get(conversation__key="grown")])
    answer = [marked(1, "ambiguous_instruction", quote="wombat"), marked(2, "code_rollback", quote=SECRET)]
    rate_next(team.annotator, round, *answer)
    unsent = take_next(actor=team.second_annotator, round=round)
    save_draft(actor=team.second_annotator, assignment=unsent, answer=answer)
    run = run_rules(team.project)
    assert run.findings.filter(turn__number=2).exists()

    withdraw(team, later)
    add_round(team.project, "Imported", both("grown", 2, "code_rollback", 1, SECRET))

    assert tables_holding(SECRET) == []
    assert {"Mark", "Submission", "Assignment"} <= set(tables_holding("wombat"))
    assert Mark.objects.count() == 4 and not run.findings.filter(turn__conversation__key="grown").exists()


def test_notes_reasons_and_comments_lose_what_they_copied_from_it(team, later):
    round = make_round(team, sessions=[Session.objects.get(conversation__key="grown")])
    note = f'Ignores "{SECRET}", and the "wombat table"'
    rate_next(
        team.annotator, round, TurnAnswer(2, [MarkAnswer("code_rollback", note), MarkAnswer("", note)], note=note)
    )
    save_draft(actor=team.annotator, assignment=held_by(round, team.annotator).get(), answer=[marked(2, note=note)])
    rate_next(team.second_annotator, round)
    close_round(actor=team.expert, round=round)
    make_cards(actor=team.expert, round=round)
    open_adjudication(actor=team.expert, round=round)
    give_verdict(actor=team.expert, item=round.items.get(), number=2, code_keys=[], reason=note)
    add_comment(actor=team.expert, item=round.items.get(), number=2, text=note)
    written = {"Mark", "Rating", "Submission", "Assignment", "Card", "Verdict", "TurnComment"}

    withdraw(team, later)

    assert tables_holding(SECRET) == []
    assert set(tables_holding('Ignores […], and the "wombat table"')) == written


def test_nobody_is_given_its_emptied_turns_to_find_clean(team, later):
    round = make_round(team, sessions=list(Session.objects.order_by("key")))
    rate_next(team.annotator, round)

    withdraw(team, later)
    even_out(actor=team.expert, round=round)
    again = make_round(team, name="Again", sessions=None, earlier_round=round)

    waiting = Assignment.objects.filter(state="open").values_list("item__session__conversation__key", flat=True)
    assert (set(waiting), again.items.count()) == ({"kept"}, 1)


def test_it_waits_for_a_job_that_sends_its_text(team, later, monkeypatch):
    with ScriptedModel() as server:
        server.make_default(monkeypatch)
        run = start_run(actor=team.owner, run=Run(project=team.project, detector="llm", model="judge"))
        with pytest.raises(RefusedError, match="Cancel it first"):
            withdraw(team, later)
        cancel_job(actor=team.owner, job=run.job)
        withdraw(team, later)

    assert not server.requests and tables_holding(SECRET) == []
