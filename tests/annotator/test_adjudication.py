import pytest

from annotator.adjudication import actions
from annotator.adjudication.queue import neighbour, progress, queue
from annotator.agreement.figures import RoundAgreement
from annotator.labels.blindness import OPERATOR
from annotator.labels.queries import turn_states
from annotator.models import Mark, Rating, Verdict
from annotator.reader.actions import submit
from annotator.rounds.raters import finish_round
from smellsort.errors import InputError, RefusedError, StaleError
from taxonomy.versions.queries import codebook_of
from tests.annotator.builders_labels import labelled_round, opened_round
from tests.annotator.builders_rounds import held_by, make_round, marked, rate_all, rate_next
from tests.team import client_for

ROLLBACK, BAN = "code_rollback", "must_not_violation"


def outcomes(round, **options):
    return [(state.settlement, state.labels) for state in turn_states(round, OPERATOR, **options)]


def decide(team, round, number, keys, **options):
    options.setdefault("actor", team.expert)
    return actions.give_verdict(item=round.items.get(), number=number, code_keys=keys, **options)


def test_a_disputed_code_does_not_cost_the_agreed_ones(team):
    round = labelled_round(team.project, ann="- rv r", bob="- r .")
    assert outcomes(round) == [("agreed", []), ("unresolved", [ROLLBACK]), ("single_rater", [ROLLBACK])]
    states = list(turn_states(round, OPERATOR))[1].states
    assert (states[BAN], states["ambiguous_instruction"]) == ("unresolved", "absent")


def test_a_code_that_nobody_covered_is_not_assessed(team):
    round = labelled_round(team.project, ann="r", bob="r")
    Rating.objects.update(covered_keys=[ROLLBACK])
    assert next(turn_states(round, OPERATOR)).states[BAN] == "not_assessed"


def test_a_model_has_no_vote_among_people(team):
    labelled_round(team.project, ann="r", bob="r")
    [state] = turn_states(labelled_round(team.project, kind="model", judge="v ."), OPERATOR)
    assert (state.settlement, [answer.rater.name for answer in state.set_aside]) == ("agreed", ["judge"])


def test_a_verdict_changes_neither_marks_nor_agreement(team):
    round = opened_round(team, ann="- r v", bob="- - v")
    marks, figures = list(Mark.objects.values()), RoundAgreement([round], OPERATOR).as_json()

    decide(team, round, 2, [ROLLBACK])

    assert outcomes(round)[1] == ("verdict", [ROLLBACK])
    assert (list(Mark.objects.values()), RoundAgreement([round], OPERATOR).as_json()) == (marks, figures)


def test_a_verdict_brings_no_code_that_needs_an_earlier_turn_to_the_first(team):
    round = opened_round(team, ann="r", bob="-")
    with pytest.raises(InputError, match="Must-Not Violate needs an earlier turn"):
        decide(team, round, 1, [BAN], reason="Mine")
    assert decide(team, round, 1, [ROLLBACK]).code_keys == [ROLLBACK]


def test_overruling_needs_a_reason(team):
    round = opened_round(team, ann="r", bob="r")
    with pytest.raises(InputError, match="Give the reason"):
        decide(team, round, 1, [])
    decide(team, round, 1, [], reason="The user asked for it.")
    assert outcomes(round) == [("overruled", [])]


def test_experts_never_overwrite_each_other_unawares_and_a_retry_stores_once(team):
    round = opened_round(team, ann="r", bob="-")
    first = decide(team, round, 1, [ROLLBACK])
    assert decide(team, round, 1, [ROLLBACK]) == first
    with pytest.raises(StaleError, match="expert decided"):
        decide(team, round, 1, [], actor=team.owner)

    second = decide(team, round, 1, [], actor=team.owner, replaces=first.pk)
    with pytest.raises(StaleError):
        actions.withdraw_verdict(actor=team.expert, item=first.item, number=1, verdict_id=first.pk)
    actions.withdraw_verdict(actor=team.expert, item=first.item, number=1, verdict_id=second.pk)

    assert (outcomes(round), Verdict.objects.count()) == ([("unresolved", [])], 2)


def test_a_stale_page_comes_back_with_the_other_verdict_and_what_was_typed(team):
    round = opened_round(team, ann="r", bob="-")
    theirs = decide(team, round, 1, [ROLLBACK], reason="It is the old fault.")
    url = team.url("adjudication-turn", theirs.item_id, 1)

    page = client_for(team.owner).post(url, {"reason": "The user asked."}, format="multipart").content.decode()

    assert all(text in page for text in ("in the meantime", "It is the old fault.", "The user asked."))
    assert f'name="replaces" value="{theirs.pk}"' in page
    assert Verdict.objects.get() == theirs


def test_majority_vote_is_a_choice_that_leaves_ties_and_verdicts(team):
    round = opened_round(team, ann="r r v", bob="r - v", cy="- . -")
    decide(team, round, 3, [])
    before = [("unresolved", []), ("unresolved", []), ("verdict", [])]
    after = [("majority", [ROLLBACK]), *before[1:]]
    assert (outcomes(round), outcomes(round, majority=True), progress(round, OPERATOR).by_majority) == (
        before,
        after,
        1,
    )

    client, url = client_for(team.expert), team.url("api:adjudication-majority", round.pk)
    assert client.post(url).json()["settlements"]["majority"] == 1
    assert outcomes(round) == after
    client.delete(url)
    assert outcomes(round) == before


def test_opening_locks_only_what_is_rated_in_full(team):
    round = make_round(team, sessions=2)
    rate_all(team.annotator, round, marked(2, BAN, earlier_turn=1))
    rate_next(team.second_annotator, round)
    with pytest.raises(RefusedError, match="not open for adjudication"):
        actions.give_verdict(actor=team.expert, item=round.items.first(), number=2, code_keys=[])

    assert actions.open_adjudication(actor=team.expert, round=round) == 1

    work = held_by(round, team.annotator)
    submit(actor=team.annotator, assignment=work.get(item__locked_at=None), answer=[])
    with pytest.raises(RefusedError, match="adjudication"):
        submit(actor=team.annotator, assignment=work.exclude(item__locked_at=None).get(), answer=[])


def test_the_queue_goes_round_in_both_directions(team):
    round = opened_round(team, ann="r - v - r -", bob="- - - - - -")
    first, second, third = waiting = list(queue(round, OPERATOR))

    def places(states):
        return [(state.item.pk, state.number) for state in states]

    assert places(neighbour(state, OPERATOR) for state in waiting) == places([second, third, first])
    assert places(neighbour(state, OPERATOR, backwards=True) for state in waiting) == places([third, first, second])
    assert neighbour(second, OPERATOR, code=BAN) is None


def test_the_number_of_queries_does_not_grow_with_the_round(team, django_assert_max_num_queries):
    round = opened_round(team, ann="- r v " * 12, bob="- - v " * 12)
    client = client_for(team.expert)
    with django_assert_max_num_queries(35):
        assert b"Code Rollback" in client.get(team.url("adjudication", round.pk)).content


def test_a_verdict_through_the_api_becomes_an_example(team):
    round = opened_round(team, ann="- r", bob="- -")
    Mark.objects.update(quote="print(a, b)")
    client, turn = client_for(team.expert), (round.items.get().pk, 2)
    assert client.post(team.url("api:verdict-example", *turn), {"key": ROLLBACK}).status_code == 409
    assert client.put(team.url("api:verdict", *turn), {"code_keys": ["other"]}).status_code == 400

    client.put(team.url("api:verdict", *turn), {"code_keys": [], "reason": "It is new, not old."})
    client.post(team.url("api:adjudication-comment", *turn), {"text": "Agreed."})
    draft = client.post(team.url("api:verdict-example", *turn), {"key": ROLLBACK}).json()["version"]

    example = codebook_of(team.project.taxonomy_versions.get(pk=draft))[ROLLBACK].examples[-1]
    assert (example.text, example.why, example.counter, example.turn) == ("print(a, b)", "It is new, not old.", True, 2)
    shown = client.get(team.url("api:adjudication-turn", *turn)).json()
    assert (shown["turn"]["verdict"]["expert"], shown["comments"][0]["text"]) == ("expert", "Agreed.")


def test_an_expert_who_rates_is_blind_until_they_finish(team):
    round = make_round(team, sessions=1, raters=[team.annotator, team.expert])
    rate_next(team.annotator, round, marked(2, BAN, earlier_turn=1, note="SECRET"))
    rate_next(team.expert, round)
    client, turn = client_for(team.expert), (round.items.get().pk, 2)
    urls = [
        *(team.url(name, round.pk) for name in ("adjudication", "api:adjudication", "api:adjudication-queue")),
        *(team.url(name, *turn) for name in ("adjudication-turn", "api:adjudication-turn")),
        *(
            f"{team.url(n)}?round={round.pk}"
            for n in ("agreement", "agreement-turns", "api:agreement", "api:agreement-turns")
        ),
        *(f"{team.url(n, 'codes.csv')}?round={round.pk}" for n in ("agreement-file", "api:agreement-file")),
        team.url("round-agreement", round.pk),
    ]

    assert {client.get(url).status_code for url in urls} == {409}
    assert client.post(team.url("api:adjudication", round.pk)).status_code == 409
    assert client.get(team.url("api:agreement-turns")).status_code == 400
    assert all(b"idden from you" in client.get(team.url(name)).content for name in ("agreement", "adjudication-list"))

    finish_round(actor=team.expert, round=round)
    assert {client.get(url).status_code for url in urls} == {200}
    assert b"SECRET" in client.get(team.url("adjudication-turn", *turn)).content
