"""Scores and errors of one evaluation, and the paired comparison of two."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.db.models import Q
from django.utils import timezone

from corpus.contents.records import parse_record
from detectors.evaluations.queries import TEST_USED, gold_for, uses_of_test_split
from detectors.models import Evaluation, Mistake
from ingest.models import Turn
from smellsort.codebook import Codebook
from smellsort.detection import Detection, Finding
from smellsort.detection import evaluation as statistics
from smellsort.detection.gold import GoldSession
from smellsort.encoding import storable
from smellsort.errors import RefusedError
from smellsort.evidence import step_fields
from smellsort.plurals import counted
from taxonomy.versions.queries import codebook_of
from workspace.audit.actions import record

_NOT_JUDGED = "The detector did not judge this turn for this code."
NO_HEADLINE = (
    "No headline score: none of these sessions was both drawn at random and labelled without suggestions, so these "
    "figures describe the labelled sessions only."
)


def score(
    evaluation: Evaluation, gold: Sequence[GoldSession], detections: Mapping[str, Detection]
) -> Callable[[], None]:
    """Works everything out, and returns the writes, for the caller's transaction."""
    codebook, test_use = codebook_of(evaluation.release.version), evaluation.result.get("test_use")
    keys, gold = [code.key for code in codebook.labels], _without_open_questions(gold, codebook, detections)
    headline = [each for each in gold if each.is_headline]
    evaluation.result = {
        "headline": statistics.evaluate(headline, detections, keys).as_json() if headline else None,
        "all": statistics.evaluate(gold, detections, keys).as_json(),
        "dropped": sum(each.dropped for each in detections.values()),
        "failed": sum(len(each.failures) for each in detections.values()),
        "shortened": sum(len(each.shortened) for each in detections.values()),
    }
    if evaluation.tuning_number:
        from smellsort.detection.llm.tuning import thresholds_from

        evaluation.result["thresholds"] = thresholds_from(gold, detections, codebook)
    uses_test = evaluation.split != Evaluation.Split.VALIDATION and any(each.judged for each in detections.values())
    evaluation.answers = {
        session: {
            "judged": [[turn, sorted(codes)] for turn, codes in each.judged.items()],
            "found": [[finding.turn, finding.code] for finding in each.findings],
        }
        for session, each in detections.items()
    }
    evaluation.finished_at = timezone.now()
    released = evaluation.release.conversations.values_list("conversation", "record_json")
    ids = {pk: parse_record(record)["conversation_id"] for pk, record in released.iterator()}
    turns = Turn.objects.filter(conversation__in=evaluation.release.conversations.values("conversation"))
    pks = {(ids[chat], number): pk for chat, number, pk in turns.values_list("conversation", "number", "pk")}
    rows = [_row(evaluation, each, pks) for each in statistics.mistakes(gold, detections)]

    def save() -> None:
        evaluation.result["test_use"] = test_use or (_use_test_split(evaluation) if uses_test else None)
        # Only its scores: a withdrawal or a drafted wording may have changed the rest meanwhile.
        evaluation.save(update_fields=["profile", "result", "answers", "finished_at"] if evaluation.pk else None)
        remedies = {row[:2]: row[2] for row in evaluation.mistakes.values_list("turn", "code", "remedy")}
        for row in rows:
            row.remedy = remedies.get((row.turn_id, row.code), "")
        evaluation.mistakes.all().delete()
        Mistake.objects.bulk_create(rows, batch_size=500)
        # A source may have been withdrawn since its text was read.
        erased = Q(turn__conversation__source__withdrawn_at__isnull=False) | Q(
            turn__added_by__withdrawn_at__isnull=False
        )
        evaluation.mistakes.filter(erased).update(quote="", reason="")

    return save


def _without_open_questions(
    gold: Sequence[GoldSession], codebook: Codebook, *answers: Mapping[str, Detection]
) -> list[GoldSession]:
    """Every item has an answer to a one-of question. If the detector never gives one, those are no missed smells."""
    judged = {code for found in answers for each in found.values() for codes in each.judged.values() for code in codes}
    unanswered = (each.codes for each in codebook.questions if each.is_exclusive and judged.isdisjoint(each.codes))
    left_out = set().union(*unanswered)
    return [
        replace(each, labels={at: is_on for at, is_on in each.labels.items() if at[1] not in left_out}) for each in gold
    ]


def _use_test_split(evaluation: Evaluation) -> int:
    summary = f"Scored {evaluation} on the test split of “{evaluation.release}”"
    actor = evaluation.job.actor if evaluation.job else None
    record(project=evaluation.project, actor=actor, action=TEST_USED, summary=summary)
    return uses_of_test_split(evaluation.project)


def note_on_test_split(evaluation: Evaluation) -> str:
    if evaluation.split == Evaluation.Split.VALIDATION:
        return ""
    uses, place = uses_of_test_split(evaluation.project), evaluation.result.get("test_use")
    note = f"The test split has been scored {counted(uses, 'time')} in this project"
    note += f", and this was number {place}." if place and uses > 1 else "."
    return note + " If you chose among those results, the best one flatters its detector." * (uses > 1)


def _row(evaluation: Evaluation, mistake: statistics.Mistake, turns: Mapping[tuple[str, int], int]) -> Mistake:
    found, gold = mistake.finding, mistake.gold
    earlier, quote = (
        (found.earlier_turn, found.quote) if found else gold.evidence.get((mistake.turn, mistake.code), (None, ""))
    )
    return Mistake(
        evaluation=evaluation,
        turn_id=turns[gold.session.conversation_id, mistake.turn],
        code=mistake.code,
        kind=Mistake.Kind.FALSE_ALARM if found else Mistake.Kind.MISS,
        is_headline=gold.is_headline,
        earlier_turn=earlier,
        quote=storable(quote),
        reason=storable(found.reason) if found else "" if mistake.was_judged else _NOT_JUDGED,
        **step_fields(found) if found else {},
    )


def raters_are_models(evaluation: Evaluation) -> bool:
    """Models' agreement is shown only for a release in which no people rated."""
    manifest = evaluation.release.manifest
    return bool(manifest["models"]) and not _peoples_agreement(manifest)


def _peoples_agreement(manifest: Mapping[str, Any]) -> dict[str, Any]:
    reports = manifest["agreement"].items()
    return {round: report for round, report in reports if set(report["annotators"]).difference(manifest["models"])}


def raters_agreement(evaluation: Evaluation) -> dict[str, list[dict[str, Any]]]:
    """By code, each round's kappa and positive agreement, which is the F1 of one rater against another."""
    agreement: dict[str, list[dict[str, Any]]] = {}
    manifest = evaluation.release.manifest
    for round, report in (_peoples_agreement(manifest) or manifest["agreement"]).items():
        for code, figures in report.get("labels", {}).items():
            entry = {"round": round, "f1": figures["positive_agreement"], "kappa": figures["cohen_kappa"]}
            agreement.setdefault(code, []).append(entry)
    return agreement


def as_document(evaluation: Evaluation) -> dict[str, Any]:
    profile = evaluation.profile | {"trained_on": len(evaluation.profile.get("trained_on", ()))}
    head = {"id": evaluation.pk, "name": str(evaluation), "release": evaluation.release.name, "split": evaluation.split}
    return (
        head
        | {
            "detector": profile,
            "raters": raters_agreement(evaluation),
            "raters_are_models": raters_are_models(evaluation),
            "tuning_number": evaluation.tuning_number,
            "test_uses": uses_of_test_split(evaluation.project),
        }
        | evaluation.result
    )


def compare(first: Evaluation, second: Evaluation) -> dict[str, Any]:
    """F1 of both, and the first minus the second, on the sessions that they share; on headline sessions if any."""
    if first.release_id != second.release_id or not (first.finished_at and second.finished_at):
        raise RefusedError("Only finished evaluations against the same release can be compared.")
    shared = [each for each in gold_for(first) if each.session.id in second.answers]
    if not shared:
        raise RefusedError("These evaluations have no session in common. Score both on the same split.")
    codebook, answers = codebook_of(first.release.version), (answers_of(first), answers_of(second))
    shared, labels = _without_open_questions(shared, codebook, *answers), codebook.labels
    headline = [each for each in shared if each.is_headline]
    by_code, micro = statistics.compare(headline or shared, *answers, [code.key for code in labels])
    return {
        "first": str(first),
        "second": str(second),
        "is_headline": bool(headline),
        "failed": first.result["failed"] + second.result["failed"],
        "sessions": len(headline or shared),
        "codes": [{"key": code.key, "name": code.name} | by_code[code.key].as_json() for code in labels],
        "micro": micro.as_json(),
    }


def answers_of(evaluation: Evaluation) -> dict[str, Detection]:
    return {
        session: Detection(
            {turn: frozenset(codes) for turn, codes in each["judged"]},
            tuple(Finding(turn, code, 1.0, None, "", "") for turn, code in each["found"]),
        )
        for session, each in evaluation.answers.items()
    }
