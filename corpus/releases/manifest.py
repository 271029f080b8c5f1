"""What a release freezes about itself, beside its records."""

from collections.abc import Collection, Iterable
from dataclasses import asdict
from typing import Any

from django.db.models import Max

from annotator.adjudication.queue import finished_items
from annotator.labels.blindness import OPERATOR
from annotator.labels.queries import submitted, visible_verdicts
from annotator.models import Round
from corpus.contents.gathering import Gathering, version_of
from corpus.contents.options import Options
from corpus.contents.public import Audience
from corpus.contents.records import Record
from corpus.contents.terms import strictest, terms_of
from corpus.releases.planning import Plan
from corpus.report.of_agreement import METHOD, ReleasedAgreement
from corpus.report.parts import Part
from corpus.report.provenance import provenance
from ingest.models import Source
from smellsort.codebook.json_file import to_document
from smellsort.version import __version__
from taxonomy.versions.queries import codebook_of
from workspace.models import Member


def identity(gathering: Gathering, plan: Plan, options: Options, pseudonyms: dict[str, str]) -> dict[str, Any]:
    """With the records, this tells one release from another."""
    models = gathering.version.project.members.filter(kind=Member.Kind.MODEL, name__in=pseudonyms)
    metadata = {name: sorted(sources) for name, sources in sorted(gathering.metadata.items())}
    return {
        **({"metadata": metadata} if metadata else {}),
        "options": asdict(options),
        "taxonomy_version": gathering.version.number,
        "codebooks": [
            {"version": version.number, **to_document(codebook_of(version))} for version in gathering.versions
        ],
        "example_terms": _example_terms(gathering),
        "sources": [_source(source) for source in gathering.sources],
        "rounds": [_round(round) for round in gathering.rounds],
        "models": dict(sorted((pseudonyms[model.name], model.name) for model in models)),
        "counts": plan.counts,
    }


def circumstances(
    gathering: Gathering, records: Iterable[Record], options: Options, models: Collection[str]
) -> dict[str, Any]:
    """What was true of the project at the first freezing. Freezing the same labels again keeps it."""
    agreements = [ReleasedAgreement(round, records) for round in gathering.rounds]
    agreement = {"agreement": sum((each.as_part(models) for each in agreements), Part([METHOD]))}

    def report(*, is_public: bool) -> dict[str, Any]:
        return {name: asdict(part) for name, part in (provenance(gathering, Audience(is_public)) | agreement).items()}

    return {
        "date": options.date or _day_of_last_label(gathering.rounds),
        "software": f"Smellsort {__version__}",
        "agreement": {each.round.name: each.as_json() for each in agreements},
        "provenance": report(is_public=False),
        "public_provenance": report(is_public=True),
    }


def _source(source: Source) -> dict[str, Any]:
    described = {"name": source.name, "format": source.format, "licence": source.licence}
    return described | {"terms": terms_of(source), "is_simulated": source.is_simulated}


def _round(round: Round) -> dict[str, Any]:
    return {
        "name": round.name,
        "taxonomy_version": version_of(round).number,
        "codes": round.code_keys,
        "sample": round.sample.name if round.sample else "",
        "is_random_sample": bool(round.sample and round.sample.is_random),
        "is_imported": round.is_imported,
        "with_suggestions": round.shows_suggestions,
        "sessions": finished_items(round).count(),
    }


def _example_terms(gathering: Gathering) -> dict[str, str]:
    """For each conversation that a codebook example quotes."""
    examples = [
        example for version in gathering.versions for code in codebook_of(version).codes for example in code.examples
    ]
    terms = {}
    for key in sorted({example.conversation_id for example in examples} - {""}):
        conversation = gathering.version.project.conversations.named(key)
        later = Source.objects.filter(added_turns__conversation=conversation) if conversation else ()
        terms[key] = strictest(map(terms_of, [conversation.source, *later] if conversation else []))
    return terms


def _day_of_last_label(rounds: list[Round]) -> str:
    times = [submitted(round).aggregate(last=Max("submitted_at"))["last"] or round.created_at for round in rounds]
    verdicts = visible_verdicts(rounds[0].project, OPERATOR).filter(item__round__in=rounds)
    verdict = verdicts.aggregate(last=Max("created_at"))["last"]
    return max([*times, verdict] if verdict else times).date().isoformat()
