import pytest

from annotator.adjudication.actions import give_verdict, open_adjudication
from annotator.labels.blindness import OPERATOR
from annotator.labels.queries import turn_states
from annotator.models import Assignment, Round
from annotator.reader.actions import Stamp, skip, submit, take_next
from annotator.rounds.actions import close_round
from annotator.rounds.calibration import create_calibration
from annotator.rounds.exclusions import exclude_session, restore_session
from ingest.explore.funnel_counts import funnel
from smellsort import sampling
from smellsort.errors import RefusedError
from smellsort_site.overview.work import waiting_work
from taxonomy.versions.actions import ensure_current_version
from tests.annotator.builders_rounds import held_by, make_round, make_sample, marked, rate_all, rate_next
from tests.team import client_for, make_member


def test_an_expert_starts_a_round_from_the_form_and_it_waits_for_its_raters(team):
    sample, client = make_sample(team, size=4), client_for(team.expert)
    ensure_current_version(project=team.project)
    fields = {
        "name": "Batch 1", "sessions": f"sample:{sample.pk}", "size": 3, "overlap_percent": 100,
        "raters": [team.annotator.pk, team.second_annotator.pk], "code_keys": ["code_rollback"],
    }  # fmt: skip

    refused = client.post(team.url("round-create"), fields | {"raters_per_session": 3}, format="multipart")
    client.post(team.url("round-create"), fields, format="multipart")
    client.post(team.url("round-create"), fields | {"name": "Batch 2", "only_new_sessions": "on"}, format="multipart")

    assert "has only 2" in refused.text
    in_rounds = [item.session_id for round in Round.objects.order_by("pk") for item in round.items.order_by("position")]
    assert in_rounds == [draw.session_id for draw in sample.draws.all()]
    assert [(work.title, work.done, work.total) for work in waiting_work(team.annotator)] == [
        ("Batch 1", 0, 3),
        ("Batch 2", 0, 1),
    ]


def test_the_form_offers_two_raters_a_session_where_there_is_one_annotator(team):
    make_sample(team)
    ensure_current_version(project=team.project)
    team.second_annotator.delete()

    form = client_for(team.owner).get(team.url("round-create")).context["form"]

    assert form["raters_per_session"].value() == 2
    assert {team.annotator.pk, team.owner.pk} <= set(form["raters"].value())


def test_a_fold_of_the_form_opens_on_its_error(team):
    make_sample(team)
    url, client = team.url("round-create") + "?kind=open", client_for(team.expert)

    assert "<details open>" not in client.get(url).text
    assert client.post(url, {"overlap_percent": 101}, format="multipart").text.count("<details open>") == 1


def test_an_expert_who_still_rates_is_not_offered_the_notes(team):
    round = make_round(team, raters=[team.expert, team.annotator])
    notes = team.url("round-notes", round.pk)

    for tab in ("round", "round-sessions", "round-edit"):
        assert notes not in client_for(team.expert).get(team.url(tab, round.pk)).text
        assert notes in client_for(team.owner).get(team.url(tab, round.pk)).text


def test_the_api_starts_a_round_with_this_projects_members_only(team):
    client = client_for(team.expert)
    body = {"name": "Open", "version": None, "sample": make_sample(team).pk, "raters_per_session": 1}

    refused = client.post(team.url("api:round-list"), body | {"raters": [team.outsider.pk]})
    created = client.post(team.url("api:round-list"), body | {"raters": [team.annotator.pk]})

    assert refused.status_code == 400
    assert (created.status_code, created.json()["kind"]) == (201, "Open coding")


def test_progress_gives_counts_and_the_median_time(team):
    round = make_round(team, sessions=4)
    for seconds in (30, 90, 600):
        assignment = take_next(actor=team.annotator, round=round)
        submit(actor=team.annotator, assignment=assignment, answer=[], stamp=Stamp(seconds=seconds))
    rate_next(team.second_annotator, round)
    skip(actor=team.annotator, assignment=take_next(actor=team.annotator, round=round), reason="Korean")
    client = client_for(team.owner)

    progress = client.get(team.url("api:round-raters", round.pk)).json()

    assert [progress[name] for name in ("sessions", "complete", "short_of_raters", "median_seconds")] == [4, 1, 1, 90]
    assert [(row["submitted"], row["left"], row["skipped"]) for row in progress["raters"]] == [(3, 0, 1), (1, 3, 0)]
    assert "1 min 30 s" in client.get(team.url("round", round.pk)).text
    assert "Korean" in client.get(team.url("round-sessions", round.pk), {"view": "skipped"}).text


def test_an_excluded_session_is_replaced_by_the_next_seeded_draw_and_the_funnel_counts_it(team):
    sample = make_sample(team, frame=4, size=2)
    order = sampling.draw(list(team.project.sessions.values_list("key", flat=True)), 4, sample.seed)
    round = make_round(team, sessions=None, sample=sample)
    item = rate_next(team.annotator, round).item

    response = client_for(team.expert).post(team.url("api:round-exclusion", round.pk, item.pk), {"reason": "Spam"})
    second = exclude_session(actor=team.expert, item=round.items.get(replaces=item), reason="Spam")

    assert [response.json()["replacement"]["session"], second.session.key] == order[2:]
    assert held_by(round).filter(item=second).count() == 2
    assert list(turn_states(round, OPERATOR)) == []
    assert [(step.label, step.count) for step in funnel(team.project)[-2:]] == [
        ("Excluded in a round: Spam", 2),
        ("Drawn in their place", 2),
    ]
    assert exclude_session(actor=team.expert, item=second, reason="Spam") is None


def test_an_exclusion_can_be_undone_until_its_replacement_is_opened(team):
    round = make_round(team, sessions=None, sample=make_sample(team, size=1))
    begun = take_next(actor=team.annotator, round=round)
    exclude_session(actor=team.expert, item=begun.item, reason="Mistake")

    restore_session(actor=team.expert, item=begun.item)

    assert (round.items.count(), held_by(round).count()) == (1, 2)
    assert take_next(actor=team.annotator, round=round) == begun
    exclude_session(actor=team.expert, item=begun.item, reason="Spam")
    take_next(actor=team.annotator, round=round)
    with pytest.raises(RefusedError, match="must stay excluded"):
        restore_session(actor=team.expert, item=begun.item)


def test_a_closed_rounds_notes_become_cards_once_in_the_order_of_coding(team):
    round = make_round(team, sessions=3, open_coding=True, raters=[team.annotator], raters_per_session=1)
    first, second, third = held_by(round).order_by("item__position")
    submit(actor=team.annotator, assignment=third, answer=[marked(2, note="Prints", quote="print", earlier_turn=1)])
    submit(actor=team.annotator, assignment=first, answer=[])
    client, url = client_for(team.expert), team.url("api:round-cards", round.pk)
    assert client.post(url).status_code == 409
    close_round(actor=team.expert, round=round)

    client.post(team.url("round-notes", round.pk), {"name": "Faults"}, format="multipart")
    deck = team.project.decks.get(name="Faults")
    assert client.post(url, {"deck": deck.pk}).json() == {"deck": deck.pk}

    card = deck.cards.get()
    assert (card.note, card.quote, card.turn.number, card.earlier_turn.number) == ("Prints", "print", 2, 1)
    assert [session for session, _ in deck.coded_sessions] == [third.item.session_id, first.item.session_id]
    assert second.item.session_id not in dict(deck.coded_sessions)


def test_calibration_shows_the_gold_answer_only_after_the_session_is_submitted(team):
    source, newcomer = make_round(team, sessions=2), make_member(team.project, "newcomer")
    rate_all(team.annotator, source, marked(2, "must_not_violation", note="private"), marked(3, "code_rollback"))
    rate_next(team.second_annotator, source)
    options = {"actor": team.expert, "name": "Practice", "earlier_round": source}
    with pytest.raises(RefusedError, match="no gold answers"):
        create_calibration(raters=[newcomer], **options)
    open_adjudication(actor=team.expert, round=source)
    item = source.items.get(position=0)
    give_verdict(actor=team.expert, item=item, number=2, code_keys=["must_not_violation"], reason="It prints.")
    with pytest.raises(RefusedError, match="still rates"):
        create_calibration(raters=[team.annotator], **options)
    round, client = create_calibration(raters=[newcomer], **options), client_for(newcomer)

    session = client.post(team.url("api:round-next", round.pk)).json()
    url = team.url("api:assignment-submit", session["id"])
    response = client.post(url, {"revision": 0, "answer": []})

    assert (round.items.count(), session["gold"]) == (1, None)
    assert [tuple(turn.values()) for turn in response.json()["gold"]] == [
        (1, [], [], ""),
        (2, ["must_not_violation"], [], "It prints."),
        (3, [], ["code_rollback"], ""),
    ]
    assert client.post(url, {"revision": 1, "answer": [{"turn": 2, "in_doubt": True}]}).status_code == 409
    scores = client_for(team.expert).get(team.url("api:calibration-scores", round.pk)).json()
    assert scores == [{"rater": newcomer.pk, "agreed": 2, "turns": 3}]


def test_a_session_that_went_to_adjudication_counts_as_seen_discussed(team):
    first, newcomer = make_round(team, sessions=1), make_member(team.project, "newcomer")
    rate_all(team.annotator, first, marked(2, "code_rollback"))
    rate_all(team.second_annotator, first)
    open_adjudication(actor=team.expert, round=first)
    raters = [team.annotator, team.expert, newcomer]

    second = make_round(team, name="Again", sessions=None, earlier_round=first, raters=raters, raters_per_session=None)
    for rater in raters:
        rate_all(rater, second)

    seen = Assignment.objects.filter(item__round=second, seen_discussed=True)
    assert {assignment.rater for assignment in seen} == {team.annotator, team.expert}
