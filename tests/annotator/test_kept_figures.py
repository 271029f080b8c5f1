"""A large round's figures are kept on disk. After any change they must equal those that are worked out anew."""

from collections import Counter

import pytest
from django.core.cache import cache

from annotator.adjudication import actions
from annotator.adjudication.queue import progress, queue
from annotator.agreement.figures import RoundAgreement
from annotator.labels import table
from annotator.labels.blindness import OPERATOR
from annotator.labels.queries import turn_states
from annotator.reader.actions import submit
from annotator.rounds.actions import close_round
from detectors.prevalence.table import Question, shown_table
from smellsort.errors import RefusedError
from tests.annotator.builders_labels import import_lines, label_lines, labelled_round
from tests.annotator.builders_rounds import held_by, make_round, marked, rate_all, rate_next

ROLLBACK = "code_rollback"


@pytest.fixture(autouse=True)
def every_round_is_large(monkeypatch):
    monkeypatch.setattr(table, "KEEP_FROM_SESSIONS", 1)
    cache.clear()


def figures(round):
    round.refresh_from_db()
    agreement, prevalence = RoundAgreement([round], OPERATOR), shown_table(Question(round), OPERATOR)
    disputed = [(state.item.pk, state.number) for state in queue(round, OPERATOR)]
    return agreement.as_json(), prevalence.as_json(), progress(round, OPERATOR), disputed


def assert_follows(round, *changes):
    before = figures(round)
    for change in changes:
        change()
        kept = figures(round)
        cache.clear()
        assert kept == figures(round) != before
        assert +Counter(kept[2].settlements) == Counter(state.settlement for state in turn_states(round, OPERATOR))
        before = kept


def test_kept_figures_follow_the_work_in_a_round(team):
    round, ann, bob = make_round(team, sessions=3), team.annotator, team.second_annotator
    rate_all(ann, round, marked(2, ROLLBACK))
    first = rate_next(bob, round)
    turn = {"actor": team.expert, "item": first.item, "number": 3}

    assert_follows(
        round,
        lambda: rate_next(bob, round, marked(2, ROLLBACK)),
        lambda: submit(actor=bob, assignment=first, answer=[marked(3, ROLLBACK)]),
        lambda: actions.open_adjudication(actor=team.expert, round=round),
        lambda: actions.give_verdict(**turn, code_keys=[ROLLBACK]),
        lambda: actions.withdraw_verdict(**turn, verdict_id=first.item.verdicts.get().pk),
        lambda: round.items.filter(pk=first.item_id).update(excluded_reason="Not a coding session."),
        lambda: close_round(actor=team.expert, round=round),
    )
    assert held_by(round, bob).filter(state="open").count() == 1


def test_kept_figures_follow_a_further_file(team):
    round = labelled_round(team.project, ann="r - .", bob="- - .")
    assert_follows(round, lambda: import_lines(team.project, label_lines(team.project, ann=". . v", bob=". . v")))


def test_they_are_read_once_and_stay_hidden_from_a_blind_rater(team, monkeypatch):
    round = make_round(team, raters=[team.annotator, team.expert])
    rate_all(team.annotator, round)
    rate_next(team.expert, round)
    first = figures(round)
    monkeypatch.delattr(table, "_read")

    assert figures(round) == first
    with pytest.raises(RefusedError, match="hidden from you"):
        shown_table(Question(round), team.expert)
    with pytest.raises(RefusedError, match="hidden from you"):
        RoundAgreement([round], team.expert)


def test_only_the_latest_answers_of_a_round_stay_on_disk(team, settings, tmp_path):
    settings.CACHES = {"default": settings.CACHES["default"] | {"LOCATION": tmp_path / "cache"}}
    round = make_round(team, sessions=3)
    for sessions in (1, 2, 3):
        rate_next(team.annotator, round)
        assert len(set(table.RoundTable(round, OPERATOR).answers.item)) == sessions

    assert len(list((tmp_path / "cache").iterdir())) == 1
