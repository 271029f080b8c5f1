import pytest

from simulation.tasks.formats import task_from
from simulation.tracks.attempt import ROLES, Stage
from simulation.tracks.registry import play
from smellsort.ince import Options
from tests.scripted_model import ScriptedModel, cut_off, outage, overflow, refusal
from tests.simulation.builders_tasks import ADD, SUBTRACT, humaneval, own_task, verdict, wildbench
from tests.smellsort.ince.test_wrapper import BOTH, QUIET, audit

CONTENT = {"questions": [], "missed": []}


class Theatre:
    """Each role is a model of that name. Cues go by schema or else by role, and the last one repeats."""

    def __init__(self, server, sandbox):
        self.server, self.sandbox = server, sandbox

    def play(self, track, record, level="", *, ince=None, max_turns=11, **cues):
        cues = (
            {name: [answer] for name, answer in QUIET.items()} | {"user": ["More."], "Rating": [{"rating": 4}]} | cues
        )

        def answer(request):
            left = cues[request.schema or request.model]
            cue = left.pop(0) if len(left) > 1 else left[0]
            return cue(request) if callable(cue) else cue

        self.server.script(answer)
        clients = {role: self.server.client(role) for role in ROLES}
        return play(track, task_from(record), level, Stage(clients, ince, self.sandbox, max_turns))

    def sent(self, *roles):
        return [request.text for request in self.server.requests if request.model in roles]

    def briefs(self):
        """What the simulated user was given to write its messages from."""
        return [each.text for each in self.server.requests if each.model == "user" and not each.schema]


@pytest.fixture
def theatre(sandbox):
    with ScriptedModel() as server:
        yield Theatre(server, sandbox)


@pytest.mark.parametrize("last", [verdict(True, True), verdict(True, False, score=9)])
def test_feedback_goes_on_until_the_judge_is_content(theatre, last):
    attempt = theatre.play(
        "feedback", wildbench(1), model=[SUBTRACT, ADD], Verdict=[verdict(True, False, score=8), last]
    )
    assert (attempt.is_solved, len(attempt.steps), attempt.given) == (True, 2, 1)
    assert attempt.tokens == {"model": 30, "judge": 30, "user": 15}
    assert ["CHECKED-FIRST" in theatre.briefs()[0], "CHECKED-SECOND" in theatre.briefs()[0]] == [False, True]
    assert theatre.sent("model")[1].endswith(f"{SUBTRACT}\nMore.")


def test_feedback_stops_after_eleven_turns(theatre):
    attempt = theatre.play("feedback", wildbench(1), model=[SUBTRACT], Verdict=[verdict(False, False)])
    assert (attempt.is_scored, attempt.is_solved, len(attempt.steps), len(theatre.briefs())) == (True, False, 11, 10)


@pytest.mark.parametrize(
    "answer",
    [
        "Looks good!",
        {"score": 10},
        verdict(True, score=10),
        verdict(True, True, score=11),
        refusal(),
        cut_off("{"),
        outage(),
    ],
)
def test_a_judge_that_gives_no_whole_verdict_is_neither_a_pass_nor_a_fail(theatre, answer):
    attempt = theatre.play("feedback", wildbench(1), model=[ADD], Verdict=[answer])
    assert (attempt.is_scored, attempt.is_solved) == (False, False)
    assert attempt.note


def test_a_judge_that_overflows_reads_less(theatre):
    assert theatre.play("feedback", wildbench(1), model=[ADD], Verdict=[overflow(), verdict(True, True)]).is_solved
    assert ["Hello." in text for text in theatre.sent("judge")] == [True, False]


@pytest.mark.parametrize("track", ["feedback", "direct", "interactive"])
def test_nothing_hidden_reaches_the_model_or_ince_but_through_the_user(theatre, track):
    cues = {"Verdict": [verdict(False, False)], "Reading": [{"questions": [], "missed": [1]}], "user": ["SAID-ALOUD"]}
    theatre.play(track, own_task(), "novice", ince=Options(), max_turns=3, model=[SUBTRACT], **cues)
    assert theatre.sent("agent") and theatre.sent("model")
    seen = "\n".join(theatre.sent("model", "agent"))
    assert not [word for word in ("CHECKED", "LACKING", "REQUIRES", "HIDDEN", "REFERENCE") if word in seen]
    assert ("SAID-ALOUD" in seen) == (track != "direct")


def test_the_judge_cannot_tell_the_arm(theatre):
    cues = {"model": [ADD], "Verdict": [verdict(True, True)], BOTH: [QUIET[BOTH] | audit(checklist=["Add"])]}
    for ince in (None, Options()):
        theatre.play("feedback", wildbench(1), ince=ince, **cues)
    assert len(set(theatre.sent("model"))) == 2
    assert len(set(theatre.sent("judge"))) == 1


def test_direct_gives_the_whole_dialogue_and_counts_tests(theatre):
    attempt = theatre.play("direct", own_task(), "novice", model=[SUBTRACT])
    assert ([case.passed for case in attempt.tests], attempt.is_solved) == ([False, True], False)
    assert theatre.sent("model")[0].endswith("def add(a, b)\nCombine two numbers.\nHow?\nAdd them.")


def test_direct_on_humaneval_is_one_call_with_the_prompt(theatre):
    assert theatre.play("direct", humaneval(1), model=[ADD]).is_solved
    [request] = theatre.server.requests
    assert humaneval(1)["prompt"] in request.text


def test_ince_asks_nothing_where_nobody_can_answer(theatre):
    unclear = audit(smell="ambiguous", question="Which?")
    assert theatre.play("direct", humaneval(1), ince=Options(), model=[ADD], Audit=[unclear]).is_solved


@pytest.mark.parametrize(
    ("answer", "is_scored"), [(refusal(), True), (cut_off("def add("), True), (overflow(), False), (outage(), False)]
)
def test_the_models_own_failures_count_and_an_endpoints_do_not(theatre, answer, is_scored):
    attempt = theatre.play("direct", humaneval(1), model=[answer])
    assert (attempt.is_scored, attempt.is_solved) == (is_scored, False)


def test_interactive_reveals_only_what_was_asked_or_missed(theatre):
    questions = [
        {"quote": "Which operation?", "requirements": [1]},
        {"quote": "Which editor?", "requirements": []},
        {"quote": "How fast?", "requirements": [3]},
    ]
    readings = [{"questions": questions, "missed": [2, 3]}, {"questions": [], "missed": [2]}, CONTENT]
    replies = ["Which operation? Which editor?", SUBTRACT, ADD]
    attempt = theatre.play("interactive", own_task(), "novice", model=replies, Reading=readings)
    revealed = [
        [word for word in ("SUM", "ZERO", "SPEED") if f"REQUIRES-{word}" in brief] for brief in theatre.briefs()
    ]
    assert revealed == [["SUM"], ["ZERO"]]
    assert "Add them." not in "".join(theatre.sent("model"))
    assert (attempt.is_solved, len(attempt.steps)) == (True, 3)
    assert attempt.experience == {
        "first_passing_turn": 3,
        "requirements": 3,
        "drawn_out": 1,
        "seen_missed": 1,
        "questions": 2,
        "needless_questions": 1,
        "rating": 4,
    }


def test_a_right_reply_that_also_asks_passes_in_its_own_turn(theatre):
    asks = {"questions": [{"quote": "Which operation?", "requirements": [1]}], "missed": []}
    attempt = theatre.play(
        "interactive", own_task(), "novice", model=[f"{ADD}\nWhich operation?"], Reading=[asks, CONTENT]
    )
    assert (attempt.is_solved, len(attempt.steps), attempt.experience["first_passing_turn"]) == (True, 2, 1)
    assert "keep exactly each name" in theatre.briefs()[0]


def test_the_user_hears_what_the_judge_found_lacking_and_a_score_of_0_is_no_answer(theatre):
    verdicts = [verdict(True, False) | {"lacking": "It subtracts."}, verdict(True, True, score=0)]
    attempt = theatre.play("feedback", wildbench(1), model=[SUBTRACT], Verdict=verdicts)
    assert "It subtracts." in theatre.briefs()[0] and not attempt.is_scored


def test_the_tests_decide_and_not_the_simulated_user(theatre):
    attempt = theatre.play("interactive", own_task(), "expert", model=[SUBTRACT], Reading=[CONTENT], Rating=["great"])
    assert (attempt.is_scored, attempt.is_solved, attempt.experience["rating"]) == (True, False, None)
