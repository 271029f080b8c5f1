from collections import defaultdict

from django.dispatch import receiver

from annotator.labels.blindness import labelling_rounds
from annotator.labels.queries import submitted
from smellsort.codebook.lineage import resolve
from taxonomy.models import TaxonomyVersion
from taxonomy.versions.losses import rounds_requested
from taxonomy.versions.queries import revisions_between


@receiver(rounds_requested)
def rounds_by_code(version: TaxonomyVersion, **_: object) -> dict[str, list[str]]:
    """It goes by what each round asked and not by what was found, so it tells a blind expert nothing."""
    rounds: dict[str, list[str]] = defaultdict(list)
    for round in labelling_rounds(version.project):
        if round.version and submitted(round).exists():
            revisions = revisions_between(round.version, version)
            fates = [resolve(key, revisions) for key in round.code_keys]
            for key in {key for fate in fates for key in (*fate.certain, *fate.possible)}:
                rounds[key].append(round.name)
    return rounds
