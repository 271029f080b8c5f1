"""The parts of the report that come from the project's records. They are frozen with the release."""

from corpus.contents.gathering import Gathering
from corpus.contents.public import Audience
from corpus.report import of_data, of_models, of_rounds, of_taxonomy
from corpus.report.parts import Part


def provenance(gathering: Gathering, audience: Audience) -> dict[str, Part]:
    project, rounds = gathering.version.project, list(map(audience.view, gathering.rounds))
    return {
        "filters": of_data.filters(project, rounds, audience) + of_data.audits(project, audience),
        "sampling": of_data.sampling(rounds, audience),
        "taxonomy": of_taxonomy.history(gathering.version, audience),
        "rating": of_rounds.rating(rounds),
        "verdicts": of_rounds.verdicts(rounds),
        "models": of_models.raters(rounds) + of_models.suggesters(rounds, audience) + of_models.splitters(project),
    }
