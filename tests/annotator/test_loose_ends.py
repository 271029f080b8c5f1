"""What a later step must do to the work of an earlier one."""

from annotator.adjudication.actions import give_verdict, make_example, open_adjudication
from annotator.reader.actions import take_next
from annotator.rounds.actions import close_round
from annotator.rounds.calibration import create_calibration
from annotator.rounds.cards import make_cards
from annotator.rounds.raters import add_rater
from taxonomy.board.actions import decline_to_sort
from taxonomy.models import CodeExample
from tests.annotator.builders_labels import opened_round
from tests.annotator.builders_rounds import held_by, make_round, marked, rate_all, rate_next
from tests.corpus.builders_releases import Exported
from tests.team import client_for, make_member
from workspace.projects.actions import update_member


def half_adjudicated(team):
    round = make_round(team, raters_per_session=None)
    for rater in (team.annotator, team.second_annotator):
        rate_next(rater, round)
    return round


def test_the_authors_of_notes_are_hidden_from_whoever_could_still_sort_them(team):
    round = make_round(team, sessions=1, open_coding=True)
    rate_all(team.annotator, round, marked(2, note="It prints."))
    close_round(actor=None, round=round)

    def author():
        client = client_for(team.expert)
        is_on_page = "annotator-1" in client.get(team.url("round-notes", round.pk)).text
        return client.get(team.url("api:round-notes", round.pk)).data["results"][0]["rater"], is_on_page

    assert author() == (None, False)
    deck = make_cards(actor=team.expert, round=round)
    assert author() == (None, False)
    decline_to_sort(actor=team.expert, iteration=deck.iterations.get())
    assert author() == (team.annotator.pk, True)


def test_a_locked_session_shows_the_answer_that_counts(team):
    round = half_adjudicated(team)
    own, client = held_by(round, team.annotator).get(state="submitted"), client_for(team.annotator)
    revised = {"revision": own.revision, "answer": [{"turn": 2, "marks": [{"code": "code_rollback"}]}]}
    assert client.put(team.url("api:assignment-draft", own.pk), revised).status_code == 200
    open_adjudication(actor=team.expert, round=round)
    shown = client.get(team.url("api:assignment", own.pk)).data
    assert (shown["answer"], "only what you submitted counts" in shown["locked"]) == ([], True)


def test_a_newcomer_who_was_calibrated_can_join_for_the_other_sessions(team):
    round, newcomer = half_adjudicated(team), make_member(team.project, "newcomer")
    open_adjudication(actor=team.expert, round=round)
    rate_all(newcomer, create_calibration(actor=team.expert, name="Practice", raters=[newcomer], earlier_round=round))
    add_rater(actor=team.expert, round=round, rater=newcomer)
    assert take_next(actor=newcomer, round=round).item.locked_at is None
    assert held_by(round, newcomer).count() == 1


def test_a_reversed_verdict_takes_its_example_along(team):
    turn = {"actor": team.expert, "item": opened_round(team, ann="- r", bob="- -").items.get(), "number": 2}
    verdict = give_verdict(**turn, code_keys=["code_rollback"])
    make_example(**turn, key="code_rollback", text="    indented()")
    examples = CodeExample.objects.exclude(conversation_key="")
    verdict = give_verdict(**turn, code_keys=["code_rollback"], reason="Sure.", replaces=verdict.pk)
    assert examples.get().text == "    indented()"
    give_verdict(**turn, code_keys=[], replaces=verdict.pk)
    assert not examples.exists()


def test_the_report_gives_roles_as_they_were_and_a_hidden_release_says_so(team, tmp_path):
    round = half_adjudicated(team)
    update_member(actor=team.owner, member=team.annotator, role="expert", languages=[])
    assert "2 annotators" in Exported(tmp_path / "gold", rounds=[round.name]).files["methods/report.md"].decode()
    for page in ("release-list", "detector-list", "trained-model-create"):
        shown = client_for(team.annotator).get(team.url(page)).text
        assert "hidden from you until" in shown and "None yet" not in shown and "No release yet" not in shown
