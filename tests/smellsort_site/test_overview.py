import re

from annotator.adjudication.actions import give_verdict, open_adjudication
from annotator.adjudication.queue import queue
from annotator.labels.blindness import OPERATOR
from annotator.rounds.actions import close_round
from smellsort_site.overview.chain import chain
from taxonomy.versions.actions import ensure_current_version
from tests.annotator.builders_labels import labelled_round
from tests.annotator.builders_rounds import make_round, make_sample, marked, rate_all
from tests.taxonomy.builders_sorts import sorted_iteration
from tests.team import client_for


def next_step(team):
    page = client_for(team.expert).get(team.url("overview")).text
    return re.search(r'class="button primary" href="([^"]+)"', page)[1]


def test_the_next_step_leads_to_the_round_or_deck_that_it_is_about(team):
    sample = make_sample(team)
    notes = make_round(team, sessions=None, sample=sample, open_coding=True)
    assert next_step(team) == team.url("round", notes.pk)

    rate_all(team.annotator, notes, marked(2, note="It prints"))
    close_round(actor=team.expert, round=notes)
    assert next_step(team) == team.url("round-notes", notes.pk)

    iteration = sorted_iteration(team)
    assert next_step(team) == team.url("sort-agreement", iteration.pk)

    ensure_current_version(project=team.project)
    assert next_step(team) == team.url("round-create")

    labels = make_round(team, name="Main", sessions=None, sample=sample)
    assert next_step(team) == team.url("round", labels.pk)


def test_adjudication_is_the_next_step_until_no_dispute_waits(team):
    round = labelled_round(team.project, ann="- v r", bob="- r -")
    open_adjudication(actor=team.expert, round=round)

    def adjudication():
        return next(stage for stage in chain(team.expert) if stage.link.key == "adjudication").state

    states = []
    for dispute in list(queue(round, OPERATOR)):
        give_verdict(actor=team.expert, item=dispute.item, number=dispute.number, code_keys=[], reason="")
        states.append(adjudication())

    assert states == ["begun", "done"]
