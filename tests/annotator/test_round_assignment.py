from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.models import Assignment, Rating
from annotator.reader.actions import save_draft, skip, submit, take_next
from annotator.rounds.actions import close_round, delete_round
from annotator.rounds.dealing import Vacancy, deal, is_in_overlap
from annotator.rounds.raters import add_rater, even_out, finish_round, join_round, remove_rater
from smellsort.errors import InputError, RefusedError
from tests.annotator.builders_rounds import held_by, make_round, make_sessions, marked, rate_all, rate_next
from workspace.projects.actions import remove_member, set_languages


def loads(round):
    return Counter(held_by(round).values_list("rater__name", flat=True))


def raters_per_session(round):
    return [held_by(round).filter(item=item).count() for item in round.items.order_by("position")]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(1, 60), st.integers(1, 7), st.integers(1, 7))
def test_loads_differ_by_at_most_one(sessions, raters, wanted):
    vacancies = [Vacancy(item, "", wanted) for item in range(sessions)]

    load = Counter(rater for _, rater in deal(vacancies, {rater: [] for rater in range(raters)}, {}))

    assert all(len(set(v.holders)) == len(v.holders) == min(wanted, raters) for v in vacancies)
    assert max(load.values()) - min(load[rater] for rater in range(raters)) <= 1


def test_every_pair_of_raters_shares_sessions():
    vacancies = [Vacancy(item, "", 2) for item in range(60)]

    deal(vacancies, {rater: [] for rater in range(4)}, {})

    assert Counter(tuple(sorted(v.holders)) for v in vacancies) == dict.fromkeys(combinations(range(4), 2), 10)


@pytest.mark.parametrize("percent", [0, 1, 20, 33, 100])
def test_the_overlap_has_its_share(percent):
    assert sum(is_in_overlap(position, percent) for position in range(300)) == 3 * percent


def test_a_partial_overlap_gives_the_other_sessions_one_rater(team):
    raters = [team.annotator, team.second_annotator, team.expert]

    round = make_round(team, sessions=8, raters=raters, raters_per_session=None, overlap_percent=25)

    assert raters_per_session(round) == [3, 1, 1, 1, 3, 1, 1, 1]
    assert list(round.items.order_by("position").values_list("raters_wanted", flat=True)) == raters_per_session(round)
    assert set(loads(round).values()) == {4}


def test_languages_are_respected_and_the_rest_evens_out(team):
    set_languages(member=team.annotator, languages=["english"])
    set_languages(member=team.second_annotator, languages=["English", "Russian"])
    sessions = [
        session
        for language, count in (("English", 3), ("Russian", 3), ("Korean", 1))
        for session in make_sessions(team.project, count, language=language)
    ]

    round = make_round(team, sessions=sessions, raters_per_session=1)

    given_out = Counter(held_by(round).values_list("rater__name", "item__session__conversation__language"))
    assert given_out == {("annotator-1", "English"): 3, ("annotator-2", "Russian"): 3}

    set_languages(member=team.annotator, languages=["English", "Korean"])
    assert raters_per_session(round) == [1] * 7


def test_a_leavers_labels_and_draft_stay_and_the_rest_is_reassigned(team):
    raters = [team.annotator, team.second_annotator, team.expert]
    round = make_round(team, sessions=6, raters=raters)
    rate_next(team.annotator, round)
    begun = take_next(actor=team.annotator, round=round)
    save_draft(actor=team.annotator, assignment=begun, answer=[marked(2, "code_rollback")])

    remove_member(actor=team.owner, member=team.annotator)

    begun.refresh_from_db()
    assert (begun.state, begun.draft[0]["turn"]) == ("released", 2)
    assert Rating.objects.filter(assignment__rater=team.annotator).count() == 3
    assert loads(round)["annotator-1"] == 1
    assert raters_per_session(round) == [2] * 6


def test_an_annotator_who_comes_back_gets_their_draft_back(team):
    round = make_round(team)
    begun = take_next(actor=team.annotator, round=round)
    remove_rater(actor=team.expert, round=round, rater=team.annotator)

    add_rater(actor=team.expert, round=round, rater=team.annotator)

    assert take_next(actor=team.annotator, round=round) == begun
    assert raters_per_session(round) == [2, 2]


def test_a_latecomer_gets_a_share_of_what_nobody_has_opened(team):
    round = make_round(team, sessions=6, admits_anyone=True)
    opened = take_next(actor=team.annotator, round=round)

    join_round(actor=team.owner, round=round)

    assert set(loads(round).values()) == {4}
    assert take_next(actor=team.annotator, round=round) == opened
    assert raters_per_session(round) == [2] * 6


def test_only_a_round_that_admits_anyone_can_be_joined(team):
    with pytest.raises(RefusedError, match="chosen"):
        join_round(actor=team.owner, round=make_round(team))


def test_an_expert_who_has_finished_cannot_rate_again(team):
    round = make_round(team, raters=[team.expert, team.annotator])
    finish_round(actor=team.expert, round=round)

    with pytest.raises(RefusedError, match="may have seen"):
        add_rater(actor=team.owner, round=round, rater=team.expert)


def test_evening_out_gives_work_to_whoever_is_ahead(team):
    round = make_round(team, sessions=8, raters_per_session=1)
    rate_all(team.annotator, round)

    even_out(actor=team.expert, round=round)

    assert loads(round) == {"annotator-1": 6, "annotator-2": 2}


def test_a_skipped_session_is_reassigned_and_can_be_taken_back_until_it_is_opened(team):
    round = make_round(team, sessions=1, raters_per_session=1)
    mine = take_next(actor=team.annotator, round=round)

    skip(actor=team.annotator, assignment=mine, reason="Not my language")
    assert loads(round) == {"annotator-2": 1}

    save_draft(actor=team.annotator, assignment=mine, answer=[])
    assert loads(round) == {"annotator-1": 1}

    skip(actor=team.annotator, assignment=mine, reason="Really not")
    take_next(actor=team.second_annotator, round=round)
    with pytest.raises(RefusedError, match="another rater has taken it up"):
        submit(actor=team.annotator, assignment=mine, answer=[])
    assert not Rating.objects.exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"raters_per_session": 3}, "only 2"),
        ({"raters": []}, "at least one rater"),
        ({"code_keys": ["nonsense"]}, "no code nonsense"),
        ({"sessions": None}, "Choose a sample"),
        ({"name": " "}, "needs a name"),
    ],
)
def test_a_round_that_cannot_work_is_refused_with_the_cause(team, options, message):
    with pytest.raises(InputError, match=message):
        make_round(team, **options)


def test_a_round_can_be_deleted_only_before_anyone_has_saved(team):
    untouched, begun = make_round(team, name="Mistake"), make_round(team)
    save_draft(
        actor=team.annotator, assignment=take_next(actor=team.annotator, round=begun), answer=[marked(1, note="x")]
    )

    delete_round(actor=team.expert, round=untouched)
    with pytest.raises(RefusedError, match="people's work"):
        delete_round(actor=team.expert, round=begun)

    assert list(team.project.rounds.all()) == [begun]


def test_a_take_over_asks_about_some_codes_and_flags_those_who_saw_the_sessions_discussed(team):
    first = make_round(team)
    rate_all(team.annotator, first)
    close_round(actor=team.expert, round=first)

    second = make_round(
        team, name="Again", sessions=None, earlier_round=first, was_discussed=True, code_keys=["code_rollback"]
    )
    rate_all(team.annotator, second)
    rate_all(team.second_annotator, second)

    assert [item.session_id for item in second.items.order_by("position")] == [
        item.session_id for item in first.items.order_by("position")
    ]
    flags = set(Assignment.objects.filter(item__round=second).values_list("rater__name", "seen_discussed"))
    assert flags == {("annotator-1", True), ("annotator-2", False)}
    assert all(r.covered_keys == ["code_rollback"] for r in Rating.objects.filter(assignment__item__round=second))
