"""From a stored choice of detector to one that runs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any, TypeVar

from django.db.models import QuerySet

from corpus.models import Release
from corpus.releases.gold import gold_sessions
from detectors.models import DetectorChoice
from ingest.models import Source
from ingest.sources.queries import sources_behind
from smellsort.chat import Session
from smellsort.codebook import Codebook, builtin_codebook
from smellsort.detection import Detection, Detector, DetectorOptions, DetectorProfile, detector_names, load_detector
from smellsort.detection.protocol import detect_covered
from smellsort.errors import InputError, RefusedError
from smellsort.llm import CallError, Estimate, ModelClient, map_concurrently
from smellsort.plurals import counted
from taxonomy.versions.queries import codebook_of
from workspace.endpoints.clients import JobModels
from workspace.endpoints.plans import Plan, configured_endpoints, make_plan
from workspace.models import Job

Item = TypeVar("Item")


def check_choice(choice: DetectorChoice) -> None:
    """Also fills in what follows from the rest."""
    if choice.detector not in detector_names():
        raise InputError(f"There is no detector named “{choice.detector}”. They are: {', '.join(detector_names())}.")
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


def codebook_for(choice: DetectorChoice) -> Codebook:
    return codebook_of(choice.version) if choice.version and choice.detector != "rules" else builtin_codebook()


def detector_for(choice: DetectorChoice, client: ModelClient | None = None) -> Detector:
    if choice.trained_model:
        from smellsort.detection.learned import LearnedDetector, Model

        return LearnedDetector(Model.from_bytes(choice.trained_model.content.encode(), f"“{choice.trained_model}”"))
    examples = (
        [each for each in gold_sessions(choice.examples_from) if each.split == "train"] if choice.examples_from else []
    )
    options = DetectorOptions(live=choice.live, codebook=codebook_for(choice), examples=examples, client=client)
    return load_detector(choice.detector, options)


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
