from annotator.adjudication.actions import give_verdict
from tests.annotator.builders_labels import opened_round
from tests.routes import EXPERT, Route

READ, WRITE = {"GET": EXPERT}, {"POST": EXPERT}


def routes(team):
    round = opened_round(team, ann="- r", bob="- -")
    item = round.items.get()
    turn = [item.pk, 2]
    verdict = [*turn, give_verdict(actor=team.expert, item=item, number=2, code_keys=[]).pk]
    return [
        Route("adjudication-list", READ),
        Route("adjudication", READ, [round.pk]),
        Route("adjudication-open", WRITE, [round.pk]),
        Route("adjudication-majority", WRITE, [round.pk]),
        Route("adjudication-turn", READ | WRITE, turn),
        Route("adjudication-text", READ, turn),
        Route("adjudication-step", READ, turn),
        Route("adjudication-comment", WRITE, turn),
        Route("verdict-withdraw", WRITE, verdict),
        Route("verdict-example", WRITE, turn),
        Route("api:adjudication", READ | WRITE, [round.pk]),
        Route("api:adjudication-majority", {"POST": EXPERT, "DELETE": EXPERT}, [round.pk]),
        Route("api:adjudication-queue", READ, [round.pk]),
        Route("api:adjudication-turn", READ, turn),
        Route("api:adjudication-comment", WRITE, turn),
        Route("api:verdict", {"PUT": EXPERT}, turn),
        Route("api:verdict-withdraw", {"DELETE": EXPERT}, verdict),
        Route("api:verdict-example", WRITE, turn),
    ]
