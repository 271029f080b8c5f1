import random
import subprocess
import sys

import pytest
from playwright.sync_api import expect
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from annotator.adjudication.actions import give_verdict, open_adjudication, settle_by_majority
from annotator.labels.blindness import OPERATOR
from annotator.labels.queries import turn_states
from annotator.reader.actions import save_draft, take_next
from annotator.rounds.actions import close_round
from annotator.rounds.calibration import calibration_scores, create_calibration
from detectors.prevalence.table import Question, prevalence_table
from smellsort.agreement import agreement
from smellsort.codebook.editing import Draft
from smellsort.errors import InputError
from tests.annotator.builders_questions import BOOK, answer, question_round
from tests.annotator.builders_rounds import rate_next
from tests.annotator.test_reader_browser import open_reader, press
from tests.browser import inspect
from tests.commands import smellsort
from tests.corpus.builders_releases import Exported
from tests.team import client_for, make_member

ROLES, STEPS = ["ask", "fix", "thank"], ["low", "mid", "high"]


def rate(round, *work):
    for rater, words in work:
        rate_next(rater, round, *answer(words))


def labels(round):
    return [state.labels for state in turn_states(round, OPERATOR)]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("ask+low fix", "“Role” takes exactly one answer, and turn 3 has none"),
        ("ask+low fix+ask fix", "turn 2 has 2"),
        ("ask fix fix", "“Outcome” takes exactly one answer, and the session has none"),
        ("ask+low fix+mid fix", "about the whole session"),
    ],
)
def test_a_submit_needs_one_answer_to_each_question(team, words, message):
    round = question_round(team)
    with pytest.raises(InputError, match=message):
        rate(round, (team.annotator, words))
    assert save_draft(
        actor=team.annotator, assignment=take_next(actor=team.annotator, round=round), answer=answer("ask")
    )


def test_a_question_is_asked_whole_and_a_sessions_answer_lies_on_its_first_turn(team):
    round = question_round(team, code_keys=["fix", "mid"])
    rate(round, (team.annotator, "ask+low fix thank"))
    assert [state.code_keys for state in turn_states(round, OPERATOR)] == [ROLES + STEPS, ROLES, ROLES]


def test_three_answers_make_no_majority_and_a_verdict_gives_one(team):
    third = make_member(team.project, "third")
    round = question_round(team, raters=[team.annotator, team.second_annotator, third])
    rate(round, (team.annotator, "ask+low ask ask"), (team.second_annotator, "ask+low fix ask"))
    rate(round, (third, "ask+low thank fix"))
    open_adjudication(actor=team.expert, round=round)

    assert settle_by_majority(actor=team.expert, round=round) == 1
    place = {"actor": team.expert, "item": round.items.get(), "number": 2}
    for keys, message in [([], "has none"), (["ask", "fix"], "has 2"), (["fix", "low"], "does not ask about low")]:
        with pytest.raises(InputError, match=message):
            give_verdict(code_keys=keys, **place)
    give_verdict(code_keys=["fix"], **place)
    assert labels(round) == [["ask", "low"], ["fix"], ["ask"]]


def test_calibration_counts_the_sessions_answer(team):
    round = question_round(team)
    rate(round, (team.annotator, "ask+low fix thank"), (team.second_annotator, "ask+low fix thank"))
    close_round(actor=team.expert, round=round)
    learner = make_member(team.project, "learner")
    practice = create_calibration(actor=team.expert, name="Practice", raters=[learner], earlier_round=round)
    rate(practice, (learner, "ask+high fix thank"))
    assert calibration_scores(practice, team.expert) == {learner.pk: (2, 3)}


def test_questions_get_the_kappas_of_scikit_learn_and_a_release_recomputes_them(team, tmp_path):
    round, chance = question_round(team, sessions=25, name="pilot"), random.Random(3)
    roles, steps = ([chance.choices(keys, k=count)] for keys, count in ((ROLES, 75), (STEPS, 25)))
    for given, keys in ((roles, ROLES), (steps, STEPS)):
        given.append([key if chance.random() < 0.6 else chance.choice(keys) for key in given[0]])
    for rater, own_roles, own_steps in zip((team.annotator, team.second_annotator), roles, steps, strict=True):
        for at, step in enumerate(own_steps):
            rate(round, (rater, "{}+{step} {} {}".format(*own_roles[3 * at :], step=step)))

    report = smellsort("agreement", "--project", "study", "--round", "pilot", "--json").json
    role, outcome = report["questions"]["role"], report["questions"]["outcome"]
    assert (role["items"], outcome["items"], list(report["categories"])) == (75, 25, ["smells"])
    assert role["cohen_kappa"]["value"] == pytest.approx(cohen_kappa_score(*roles))
    assert role["confusion"]["counts"] == confusion_matrix(*roles, labels=ROLES).tolist()
    for name, weights in (("weighted_kappa", "quadratic"), ("linear_weighted_kappa", "linear")):
        assert outcome[name]["value"] == pytest.approx(cohen_kappa_score(*steps, labels=STEPS, weights=weights))
    wide = tmp_path / "wide.csv"
    wide.write_text("\n".join(["a,b", *map(",".join, zip(*steps, strict=True))]))
    ordinal = agreement(wide, raters=["a", "b"], order=STEPS, distance="ordinal").overall.alpha.value
    assert outcome["alpha"]["value"] == pytest.approx(ordinal)
    for name in ("questions.csv", "questions.tex"):
        assert b"Outcome" in client_for(team.expert).get(team.url("agreement-file", name)).content

    release = Exported(tmp_path / "release")
    done = subprocess.run([sys.executable, release.folder / "recompute_kappa.py"], capture_output=True, text=True)
    assert (done.returncode, done.stdout.count("outcome ")) == (0, 3)


def test_a_release_gives_every_turn_its_sessions_answer(team, tmp_path):
    round = question_round(team, name="pilot")
    rate(round, (team.annotator, "ask+mid fix+loop thank"), (team.second_annotator, "ask+mid fix+loop thank"))
    release = Exported(tmp_path / "release")

    rows = [(r["labels"], r["not_assessed"], r["answer:role"], r["answer:outcome"]) for r in release.turns.values()]
    assert rows == [(["ask"], [], "ask", "mid"), (["loop", "fix"], [], "fix", "mid"), (["thank"], [], "thank", "mid")]
    assert release.rows("tables/sessions")[0]["session_labels"] == ["mid"]
    for unit, counts in (("turn", (3, 3)), ("session", (1, 1))):
        table = prevalence_table(Question(round, unit=unit), OPERATOR)
        assert next((row.cells[0].count, row.cells[0].judged) for row in table.rows if row.key == "mid") == counts


def test_two_earlier_labels_never_become_two_answers_in_a_release(team, tmp_path):
    loose = Draft(BOOK).edit("role", choice="any").book
    early = question_round(team, raters=[team.annotator], book=loose, name="early")
    rate(early, (team.annotator, "ask+fix+low fix loop"))
    rate(question_round(team, raters=[team.annotator], name="late"), (team.annotator, "ask+low fix thank"))
    release, chat = Exported(tmp_path / "release", rounds=("early", "late")), early.items.get().session.conversation

    assert [row["needs_review"] for row in release.rows("tables/unresolved")] == [["ask", "fix"]]
    assert (release.turns[chat.key, 2]["answer:role"], release.turns[chat.key, 3]["not_assessed"]) == ("fix", ROLES)


def test_questions_are_answered_and_adjudicated_without_the_mouse(team, browser):
    round = question_round(team)
    page = open_reader(browser, team, round)
    press(page, "3", "4", "Enter")
    expect(page.get_by_text("Role has no answer for turn 2")).to_be_visible()
    press(page, "c")
    expect(page.locator("dialog")).to_contain_text("Role: turn 2")
    press(page, "2", "Enter")
    expect(page.locator("dialog")).to_have_count(0)
    press(page, "1", "j", "c")
    for title, digit in (("Role: turn 3", "3"), ("Outcome: the whole session", "2")):
        expect(page.locator("dialog")).to_contain_text(title)
        press(page, digit, "Enter")
    expect(page.locator("[data-code=mid] .code-toggle")).to_have_attribute("aria-pressed", "true")
    press(page, "8", "u", "6")
    inspect(page, "reader-questions")
    press(page, "Enter")
    expect(page.locator("#done")).to_be_visible()
    expect(page.locator("#save-state")).to_contain_text("Saved")
    assert labels(round) == [["fix", "low"], ["loop", "fix"], ["thank"]]

    rate(round, (team.second_annotator, "ask+high fix+loop thank"))
    open_adjudication(actor=team.expert, round=round)
    page = browser.page(team.expert, team.url("round-agreement", round.pk))
    inspect(page, "agreement-questions")
    page.get_by_label("Role").get_by_role("row", name="Fix").last.get_by_role("link", name="1").first.click()
    page.get_by_role("link", name="turn 1").click()
    expect(page.locator("[data-take] kbd").first).to_be_visible()
    press(page, "a", "3")
    inspect(page, "adjudication-questions")
    press(page, "Enter")
    expect(page.get_by_text("The verdict is saved.")).to_be_visible()
    assert labels(round)[0] == ["ask", "low"]
