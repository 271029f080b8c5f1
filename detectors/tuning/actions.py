"""Scoring a version of the judge on the validation split, and what an expert does about each disagreement."""

from django.db import transaction
from django.db.models import Max

from annotator.adjudication.actions import send_back
from annotator.models import RoundSession
from corpus.releases.gold import gold_sessions
from detectors.evaluations.actions import start_evaluation
from detectors.models import Evaluation, Mistake
from detectors.tuning.queries import RULE, next_codebook, rule_stamp
from detectors.tuning.wording import dismiss_wording
from smellsort.codebook.json_file import to_document
from smellsort.errors import InputError, RefusedError, StaleError
from taxonomy.versions import edits
from taxonomy.versions.actions import locked_draft
from taxonomy.versions.queries import codebook_of
from workspace.endpoints.plans import Cap
from workspace.models import Job, Member, Project


def as_next_version(evaluation: Evaluation) -> Evaluation:
    """Makes an evaluation of a judge, not yet saved, the next tuning version."""
    release = evaluation.release
    if not any(each.split == "validation" for each in gold_sessions(release)):
        raise RefusedError(f"“{release}” has no settled turn in a validation split. Freeze a release that has one.")
    evaluation.detector, evaluation.split, evaluation.examples_from = "llm", Evaluation.Split.VALIDATION, release
    evaluation.codebook = to_document(next_codebook(release))
    evaluation.tuning_number = release.project.evaluations.aggregate(last=Max("tuning_number", default=0))["last"] + 1
    return evaluation


@transaction.atomic
def start_version(*, actor: Member, evaluation: Evaluation, cap: Cap) -> Evaluation:
    Project.objects.select_for_update(no_key=True).get(pk=actor.project_id)
    versions = actor.project.evaluations.exclude(tuning_number=None)
    if running := versions.filter(job__state__in=Job.ACTIVE, job__in_foreground=False).first():
        raise RefusedError(f"Version {running.tuning_number} is still being scored. Wait for it, or cancel it.")
    return start_evaluation(actor=actor, evaluation=as_next_version(evaluation), cap=cap)


@transaction.atomic
def mend_rule(
    *, actor: Member, version: Evaluation, key: str, seen: str = "", mistake: Mistake | None = None, **rule: str
) -> None:
    """The rule goes into the taxonomy's draft. `seen` is the stamp of the rule that the expert started from."""
    draft = locked_draft(edits.open_draft(actor))
    book = codebook_of(draft)
    if key not in book:
        raise RefusedError(f"The next version of the taxonomy no longer has the code “{key}”.")
    if seen and seen != rule_stamp(book[key]):
        raise StaleError("Someone changed this rule meanwhile. Saving again replaces their text with yours.")
    edits.edit_code(actor=actor, version=draft, key=key, **{name: rule[name] for name in RULE})
    dismiss_wording(version=version, key=key)
    if mistake:
        _mark(mistake, Mistake.Remedy.RULE)


@transaction.atomic
def make_example(*, actor: Member, mistake: Mistake, why: str = "") -> None:
    """A miss becomes an example in the taxonomy's draft, and a false alarm a counter-example."""
    if not (mistake.turn.prompt or mistake.turn.reply):
        raise RefusedError("This turn's source was withdrawn, so it has no text to show.")
    if mistake.remedy != Mistake.Remedy.EXAMPLE:
        is_counter = mistake.kind == Mistake.Kind.FALSE_ALARM
        edits.add_example_from_turn(
            actor=actor, key=mistake.code, turn=mistake.turn, text=mistake.quote, why=why.strip(), counter=is_counter
        )
        _mark(mistake, Mistake.Remedy.EXAMPLE)


@transaction.atomic
def send_to_adjudication(*, actor: Member, mistake: Mistake, why: str = "") -> None:
    """In each round of the release that rated the turn. The frozen release keeps its label."""
    items = RoundSession.objects.filter(
        round__in=mistake.evaluation.release.rounds.all(), assignments__ratings__turn=mistake.turn, excluded_reason=""
    )
    if not items:
        raise InputError("No round of the release holds this turn any longer.")
    name = next(code["name"] for code in mistake.evaluation.profile["codes"] if code["key"] == mistake.code)
    said = "found" if mistake.kind == Mistake.Kind.FALSE_ALARM else "did not find"
    reason = f"Sent back from tuning: the judge {said} “{name}” here. {why}"
    for item in items.distinct():
        send_back(actor=actor, item=item, number=mistake.turn.number, reason=reason)
    _mark(mistake, Mistake.Remedy.ADJUDICATION)


def _mark(mistake: Mistake, remedy: Mistake.Remedy) -> None:
    mistake.remedy = remedy
    Mistake.objects.filter(pk=mistake.pk).update(remedy=remedy)


REMEDIES = {Mistake.Remedy.EXAMPLE.value: make_example, Mistake.Remedy.ADJUDICATION.value: send_to_adjudication}
