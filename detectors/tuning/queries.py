"""The judge's versions side by side, and the rules that the next one would have."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.db.models import QuerySet

from corpus.models import Release
from detectors.evaluations.queries import gold_for, without_examples
from detectors.evaluations.scoring import answers_of
from detectors.models import Evaluation, Mistake
from detectors.training.queries import tuning_versions
from smellsort.codebook import Code, Codebook
from smellsort.detection import evaluation as statistics
from smellsort.errors import InputError
from taxonomy.versions.queries import codebook_of, current_version, next_draft, stamp
from workspace.models import Member, Project

RULE = ("definition", "use_when", "avoid_when")
MAX_VERSIONS_SHOWN = 5


def next_codebook(release: Release) -> Codebook:
    """The release's codes, with the rules and examples that they have in the taxonomy's draft or newest version."""
    book = codebook_of(release.version)
    newest = codebook_of(next_draft(release.project) or current_version(release.project) or release.version)
    codes = (
        replace(code, **{name: getattr(newest[code.key], name) for name in (*RULE, "examples")})
        if code.key in newest
        else code
        for code in book.codes
    )
    return Codebook(book.name, tuple(codes), newest.guidance)


def rule_of(code: Code) -> dict[str, str]:
    return {name: getattr(code, name) for name in RULE}


def rule_stamp(code: Code) -> str:
    return stamp(rule_of(code))


def version_numbered(project: Project, number: int) -> Evaluation:
    versions = {each.tuning_number: each for each in project.evaluations.exclude(tuning_number=None).defer("answers")}
    if number not in versions:
        raise InputError(f"There is no tuning version {number}. `smellsort evaluate --tune --model M` makes one.")
    return versions[number]


def disagreements(member: Member) -> QuerySet[Mistake]:
    rows = Mistake.objects.filter(evaluation__in=tuning_versions(member))
    return rows.select_related("turn__conversation", "evaluation__release").defer("evaluation__answers")


def progress(versions: Sequence[Evaluation]) -> dict[str, Any]:
    """Each code's F1 and kappa in each finished version, oldest first.

    All are scored again on the same sessions and on the newest one's gold, so that only the judge differs.
    """
    newest, answers = versions[-1], [answers_of(version) for version in versions]
    judged_by_all = set.intersection(*map(set, answers))
    gold = [each for each in without_examples(gold_for(newest), versions) if each.session.id in judged_by_all]
    codes = newest.profile["codes"]
    scores = [statistics.evaluate(gold, each, [code["key"] for code in codes]) for each in answers] if gold else []

    def row(key: str, name: str, figures: list[statistics.Score]) -> dict[str, Any]:
        return {
            "key": key,
            "name": name,
            "support": figures[-1].support,
            "threshold": newest.result["thresholds"].get(key),
            "scores": [{"f1": each.f1.as_json(), "kappa": each.kappa.as_json()} for each in figures],
        }

    rows = []
    if scores:
        rows = [row(code["key"], code["name"], [each.codes[code["key"]] for each in scores]) for code in codes]
        rows.append(row("", "All codes (micro)", [each.micro for each in scores]))
    return {"versions": [version.tuning_number for version in versions], "sessions": len(gold), "codes": rows}


def recent_versions(member: Member) -> list[Evaluation]:
    """The last few that finished, oldest first."""
    return list(tuning_versions(member).exclude(finished_at=None)[:MAX_VERSIONS_SHOWN])[::-1]
