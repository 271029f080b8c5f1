"""Tries every project route, changes another rater's marks, and reads again those that answered. None may differ."""

import re

import pytest

from annotator.agreement.figures import RoundAgreement
from annotator.labels.blindness import OPERATOR, may_read
from annotator.labels.queries import visible_marks
from annotator.models import Assignment, Mark, Rating, Submission
from annotator.reader.actions import take_next
from annotator.rounds.actions import close_round
from annotator.rounds.cards import make_cards
from annotator.rounds.raters import add_rater, finish_round
from corpus.report.of_rounds import rating
from ingest.models import Session
from ingest.sessions.store import session_for
from smellsort.errors import RefusedError
from taxonomy.versions.actions import ensure_current_version, publish
from taxonomy.versions.edits import add_example_from_turn
from tests.annotator.builders_rounds import make_round, make_sessions, marked, rate_all, rate_next
from tests.smellsort_site.test_access import site_routes
from tests.team import client_for

ARGUMENT = re.compile(r"<(\w+):(\w+)>")
CHANGES_BY_ITSELF = re.compile(r'name="csrfmiddlewaretoken" value="\w+"|\bnow\b|\b(an?|\d+)\s(second|minute)s? ago')


def addresses(team, round):
    item = round.items.get()
    values = {"project": team.project.slug, "item": item.pk, "number": 2, "rater": team.second_annotator.pk}
    owners = {
        "/assignments/<": item.assignments.values_list("pk", flat=True),
        "/conversations/<": [item.session.conversation_id],
        "/sessions/<int:pk": [item.session_id],
    }
    for _, pattern in site_routes():
        if "<str:project>" in pattern:
            for pk in next((ids for part, ids in owners.items() if part in pattern), [round.pk]):
                path = ARGUMENT.sub(lambda found, pk=pk: str({**values, "pk": pk}.get(found[2], 1)), pattern)
                yield f"/{path}?round={round.pk}"


def everything_seen(client, urls):
    responses = {}
    for url in urls:
        # A notice that one route leaves would show on whichever page comes next.
        client.cookies.pop("messages", None)
        responses[url] = client.get(url)
    return {
        url: CHANGES_BY_ITSELF.sub("", response.getvalue().decode(errors="replace"))
        for url, response in responses.items()
        if response.status_code not in (404, 405)
    }


def routes_that_tell(team, viewer, round, only=None):
    client, urls = client_for(viewer), only or list(addresses(team, round))
    before = everything_seen(client, urls)
    theirs = Assignment.objects.get(rater=team.second_annotator)
    mark = Mark.objects.get(rating__assignment=theirs)
    mark.code_key, mark.note = ("", f"{mark.note}!") if mark.code_key else ("code_rollback", f"{mark.note}!")
    mark.save()
    Rating.objects.filter(assignment=theirs).update(in_doubt=not mark.rating.in_doubt, note=mark.note)
    Submission.objects.filter(assignment=theirs).update(answer=[{"turn": 2, "marks": [{"note": mark.note}]}])
    after = everything_seen(client, before)
    assert before
    return [url for url in before if before[url] != after.get(url)]


def rated_by_both(team, viewer):
    round = make_round(team, sessions=1, raters=[viewer, team.second_annotator])
    rate_next(viewer, round, marked(2, "code_rollback"))
    rate_next(team.second_annotator, round, marked(2, "code_rollback", note="private"))
    return round


def test_no_route_tells_an_annotator_anothers_marks_even_after_they_finish(team):
    round = rated_by_both(team, team.annotator)
    finish_round(actor=team.annotator, round=round)

    assert routes_that_tell(team, team.annotator, round) == []


def test_no_route_tells_an_owner_who_rates_until_they_finish(team):
    round = rated_by_both(team, team.owner)
    assert routes_that_tell(team, team.owner, round) == []

    finish_round(actor=team.owner, round=round)
    notes = [team.url("round-notes", round.pk)]
    assert routes_that_tell(team, team.owner, round, only=notes) == notes


@pytest.mark.parametrize(("role", "rates", "sees"), [("annotator", True, 1), ("expert", True, 1), ("expert", False, 2)])
def test_the_helpers_give_only_what_the_viewer_may_see(team, role, rates, sees):
    viewer = getattr(team, role)
    rated_by_both(team, viewer if rates else team.annotator)

    assert visible_marks(team.project, viewer).count() == sees
    assert not visible_marks(team.project, team.outsider).exists()


def test_an_annotator_does_not_know_of_others_rounds(team):
    round = make_round(team, raters=[team.second_annotator], raters_per_session=1)
    client = client_for(team.annotator)

    assert client.get(team.url("api:round-list")).json()["results"] == []
    assert {client.get(team.url(name, round.pk)).status_code for name in ("round", "reader", "api:round")} == {404}
    assert take_next(actor=team.annotator, round=round) is None


def test_a_round_is_hidden_from_an_expert_who_rates_its_sessions_again(team):
    first = rated_by_both(team, team.annotator)
    close_round(actor=team.expert, round=first)
    elsewhere = make_round(team, name="Other sessions")
    again = make_round(team, name="Again", sessions=None, earlier_round=first, raters=[team.expert, team.annotator])
    client, url = client_for(team.expert), team.url("api:agreement") + f"?round={first.pk}"

    assert client.get(url).status_code == 409
    assert may_read(team.expert, elsewhere)
    with pytest.raises(RefusedError, match="hidden"):
        make_cards(actor=team.expert, round=first)
    finish_round(actor=team.expert, round=again)
    assert client.get(url).status_code == 200


@pytest.mark.parametrize(("current", "is_hidden"), [([[1], [2, 3]], False), ([[1]], True), ([[2, 3]], True)])
def test_another_split_of_the_same_conversation_may_share_turns(team, current, is_hidden):
    chat = make_sessions(team.project, 1)[0].conversation
    own, other = (session_for(conversation=chat, turn_numbers=numbers) for numbers in ([1], [2, 3]))
    Session.objects.filter(pk__in=[each.pk for each in (own, other) if each.turn_numbers in current]).update(
        is_current=True
    )
    make_round(team, name="Own", sessions=[own], raters=[team.expert, team.annotator])

    assert may_read(team.expert, make_round(team, sessions=[other])) != is_hidden


@pytest.mark.parametrize(
    ("role", "way", "is_told"),
    [
        ("expert", "late", True),
        ("expert", "again", True),
        ("expert", "early", False),
        ("second_annotator", "late", False),
    ],
)
def test_figures_and_report_say_when_a_rater_could_read_labels_beforehand(team, role, way, is_told):
    rater = getattr(team, role)
    raters = [team.annotator, rater] if way == "early" else [team.annotator]
    round = make_round(team, sessions=1, raters=raters, raters_per_session=None)
    rate_next(team.annotator, round)
    if way == "again":
        round = make_round(team, name="Again", sessions=None, earlier_round=round, raters=[rater], raters_per_session=1)
    add_rater(actor=team.owner, round=round, rater=rater)
    rate_next(rater, round)

    for sentences in (RoundAgreement([round], OPERATOR).caveats(), rating([round]).paragraphs):
        assert ("could read others' labels" in " ".join(sentences)) == is_told


def test_a_session_that_the_codebook_quotes_is_not_independent_work(team):
    quoted, other = make_sessions(team.project, 2)
    ensure_current_version(project=team.project)
    draft = add_example_from_turn(actor=team.expert, key="code_rollback", turn=quoted.turns()[1], text="print(a, b)")
    publish(actor=team.expert, version=draft)
    rate_all(team.annotator, make_round(team, sessions=[quoted, other]))

    assert list(Assignment.objects.filter(seen_discussed=True).values_list("item__session", flat=True)) == [quoted.pk]
