from taxonomy.versions.actions import Start, publish, start_draft
from tests.annotator.builders_rounds import make_round
from tests.routes import EXPERT, Route


def routes(team):
    round = make_round(team, sessions=1)
    publish(actor=team.expert, version=start_draft(actor=team.expert, start=Start.CURRENT))
    return [Route("lineage", {"GET": EXPERT}), Route("api:lineage", {"GET": EXPERT}, [round.pk])]
