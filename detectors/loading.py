"""From a stored choice of detector to one that runs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any, TypeVar

from django.db.models import QuerySet

from corpus.models import Release
from corpus.releases.gold import gold_sessions
from detectors.models import DetectorChoice, Evaluation, Run
from ingest.models import Source
from ingest.sources.queries import sources_behind
from smellsort.chat import Session
from smellsort.codebook import Code, Codebook, builtin_codebook
from smellsort.codebook.json_file import from_document
from smellsort.detection import Detection, Detector, DetectorOptions, DetectorProfile, detector_names, load_detector
from smellsort.detection.protocol import detect_covered
from smellsort.errors import InputError, RefusedError
from smellsort.llm import CallError, Estimate, ModelClient, map_concurrently
from smellsort.plurals import counted
from taxonomy.versions.queries import codebook_of
from workspace.endpoints.clients import JobModels
from workspace.endpoints.plans import Plan, configured_endpoints, make_plan
from workspace.models import Job, Sending

Item = TypeVar("Item")
SOUGHT = "sought"


def check_choice(choice: DetectorChoice) -> None:
    """Also fills in what follows from the rest."""
    if choice.detector not in detector_names():
        raise InputError(f"There is no detector named “{choice.detector}”. They are: {', '.join(detector_names())}.")
    if (choice.checks or choice.tuned) and not choice.calls_a_model:
        raise InputError("Only the llm detector has a second check and tuning versions.")
    if choice.tuned:
        _take_tuned_settings(choice, choice.tuned)
    if (choice.detector == "learned") != bool(choice.trained_model):
        raise InputError("The learned detector needs a trained model, and no other detector takes one.")
    if choice.calls_a_model != bool(choice.model):
        raise InputError("The llm detector needs a model to judge with, and no other detector takes one.")
    if trained := choice.trained_model:
        if trained.trained_at is None:
            raise RefusedError(f"The model “{trained}” has not finished training.")
        if choice.live and not trained.live:
            raise RefusedError(f"The model “{trained}” was trained with later turns in view, so it cannot run live.")
        choice.live, choice.version = trained.live, trained.release.version
    if choice.examples_from:
        choice.version = choice.examples_from.version


def _take_tuned_settings(choice: DetectorChoice, tuned: Evaluation) -> None:
    if not (tuned.tuning_number and tuned.finished_at):
        raise RefusedError(f"“{tuned}” is not a finished tuning version.")
    if choice.model not in ("", tuned.model):
        raise InputError(f"That version was tuned for {tuned.model}, and its thresholds do not hold for another model.")
    choice.model, choice.live, choice.checks = tuned.model, tuned.live, tuned.checks
    choice.examples_from = tuned.release


def _tuning_of(choice: DetectorChoice) -> Evaluation | None:
    return choice if isinstance(choice, Evaluation) and choice.tuning_number else choice.tuned


def codebook_for(choice: DetectorChoice) -> Codebook:
    if isinstance(choice, Run) and choice.looking_for:
        return Codebook("Look for something", (Code(SOUGHT, "What was sought", definition=choice.looking_for),))
    if tuning := _tuning_of(choice):
        return from_document(tuning.codebook)
    return codebook_of(choice.version) if choice.version and choice.detector != "rules" else builtin_codebook()


def detector_for(choice: DetectorChoice, client: ModelClient | None = None) -> Detector:
    if choice.trained_model:
        from smellsort.detection.learned import LearnedDetector, Model

        return LearnedDetector(Model.from_bytes(choice.trained_model.content.encode(), f"“{choice.trained_model}”"))
    gold = list(gold_sessions(choice.examples_from)) if choice.examples_from else []
    examples, codebook = [each for each in gold if each.split == "train"], codebook_for(choice)
    if not (client and _tuning_of(choice)):
        options = DetectorOptions(choice.live, None, codebook, examples, client, choice.checks)
        return load_detector(choice.detector, options)

    from smellsort.detection.llm import LlmDetector

    validation = {each.session.conversation_id for each in gold if each.split == "validation"}
    thresholds = choice.tuned.result["thresholds"] if choice.tuned else None
    judge = LlmDetector(
        client, codebook, examples, live=choice.live, check=choice.checks, thresholds=thresholds, tuned_on=validation
    )
    if choice.tuned:
        judge.profile = replace(judge.profile, trained_on=judge.profile.trained_on | validation)
    return judge


def record_settings_sent(choice: DetectorChoice, job: Job) -> None:
    """A server may have refused the temperature, or the endpoint may set its own."""
    sent = Sending.objects.filter(job=job).values_list("settings_sent", flat=True).first()
    if sent:
        choice.profile["settings"]["temperature"] = sent[-1].get("temperature")


def client_for_job(choice: DetectorChoice, job: Job) -> ModelClient | None:
    return JobModels(job).client(choice.model, purpose="detect") if choice.calls_a_model else None


def idle_client(choice: DetectorChoice) -> ModelClient | None:
    """For asking a judge about itself. Nothing is sent through it."""
    return ModelClient.connect(choice.model, configured_endpoints()) if choice.calls_a_model else None


def described(profile: DetectorProfile, codebook: Codebook) -> dict[str, Any]:
    """As it is stored. Codes are a list, in the taxonomy's order, each with the reason why it is not covered."""
    keys = dict.fromkeys([*(code.key for code in codebook.labels), *profile.codes, *profile.not_covered])
    unknown = "The detector does not know this code."
    codes = [
        {
            "key": key,
            "name": codebook[key].name if key in codebook else key,
            "not_covered": "" if key in profile.codes else profile.not_covered.get(key, unknown),
        }
        for key in keys
    ]
    facts = {name: asdict(profile)[name] for name in ("name", "version", "sees_later_turns", "reads_steps", "settings")}
    return facts | {"codes": codes, "trained_on": sorted(profile.trained_on)}


def sources_of(release: Release) -> QuerySet[Source]:
    return sources_behind(release.conversations.values("conversation"))


def plan_for(choice: DetectorChoice, some: Sequence[Session], count: int, sources: Iterable[Source]) -> Plan:
    """What judging `count` sessions would send, going by `some` of them."""
    judge: Any = detector_for(choice, idle_client(choice))
    estimate = sum(map(judge.estimate, some), Estimate()) * (count / max(len(some), 1))
    shown = sources_of(choice.examples_from) if choice.examples_from else Source.objects.none()
    return make_plan(
        what=counted(count, "session")
        + (f", and examples from “{choice.examples_from}”" if choice.examples_from else ""),
        models={"judge": choice.model},
        sources=[*sources, *shown],
        estimate=estimate,
        note="The second check adds a call for each turn that has a finding." if choice.checks else "",
    )


def detect_each(
    detector: Detector,
    items: Iterable[tuple[Item, Session]],
    client: ModelClient | None,
    report: Callable[..., object] = dict,
) -> Iterator[tuple[Item, Detection]]:
    """With a model's client, several at once and in the order in which they finish. `report` gets a `message`."""
    if client is None:
        yield from ((item, detect_covered(detector, session)) for item, session in items)
        return
    workers = client.endpoint.concurrency
    for (item, session), outcome in map_concurrently(
        lambda pair: detect_covered(detector, pair[1]),
        items,
        workers=workers,
        on_wait=lambda: report(message=client.connection.wait_reason),
    ):
        if isinstance(outcome, CallError):
            yield item, Detection({}, failures={turn.number: str(outcome) for turn in session.turns})
        else:
            yield item, outcome
