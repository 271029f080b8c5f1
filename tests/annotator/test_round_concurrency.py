from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection

from annotator.models import Submission
from annotator.reader.actions import skip, submit, take_next
from annotator.rounds.raters import add_rater, even_out
from tests.annotator.builders_rounds import held_by, make_round, marked
from tests.team import make_member


def at_once(*tasks):
    barrier = Barrier(len(tasks))

    def run(task):
        try:
            barrier.wait()
            task()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(tasks)) as pool:
        list(pool.map(run, tasks))


def test_each_session_keeps_its_number_of_raters_while_people_work_skip_and_join(transactional_db, team):
    raters = [make_member(team.project, f"rater-{number}") for number in range(6)]
    round = make_round(team, sessions=16, raters=raters[:4])

    def work(rater):
        add_rater(actor=team.expert, round=round, rater=rater)
        while assignment := take_next(actor=rater, round=round):
            if rater in raters[:2] and assignment.item.position % 2:
                skip(actor=rater, assignment=assignment, reason="Odd")
            else:
                submit(actor=rater, assignment=assignment, answer=[])

    def keep_evening_out():
        for _ in range(5):
            even_out(actor=team.expert, round=round)

    at_once(*(lambda rater=rater: work(rater) for rater in raters), keep_evening_out)

    assert [held_by(round).filter(item=item).count() for item in round.items.all()] == [2] * 16


def test_the_same_submit_from_several_threads_stores_once(transactional_db, team):
    assignment = take_next(actor=team.annotator, round=make_round(team))

    at_once(*[lambda: submit(actor=team.annotator, assignment=assignment, answer=[marked(2, "code_rollback")])] * 5)

    assert (Submission.objects.count(), assignment.ratings.count()) == (1, 3)
