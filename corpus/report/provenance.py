"""The parts of the report that come from the project's records. They are frozen with the release."""

from corpus.contents.gathering import Gathering
from corpus.report import of_data, of_models, of_rounds, of_taxonomy
from corpus.report.parts import Part


def provenance(gathering: Gathering) -> dict[str, Part]:
    project, rounds = gathering.version.project, gathering.rounds
    return {
        "filters": of_data.filters(project) + of_data.audits(project),
        "sampling": of_data.sampling(rounds),
        "taxonomy": of_taxonomy.history(gathering.version),
        "rating": of_rounds.rating(rounds),
        "verdicts": of_rounds.verdicts(rounds),
        "models": of_models.raters(rounds) + of_models.suggesters(rounds) + of_models.splitters(project),
    }
