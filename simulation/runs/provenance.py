"""What a run records about itself, so that a paper can say exactly what was done."""

from dataclasses import asdict
from typing import Any

from simulation.runs.planning import Launch
from simulation.tasks.formats import HUMANEVAL_REQUEST
from simulation.tracks.attempt import INSTRUCTIONS
from smellsort.llm import resolve_model
from smellsort.version import __version__
from workspace.endpoints.plans import configured_endpoints


def provenance(launch: Launch, model: str, *, ince: bool) -> dict[str, Any]:
    endpoints = configured_endpoints()
    places = {role: resolve_model(name, endpoints) for role, name in launch.settings.cast(model, ince=ince).items()}
    return {
        "smellsort": __version__,
        "models": [{"role": role, "model": name, "address": at.address} for role, (at, name) in places.items()],
        "sandbox": launch.sandbox and {"name": str(launch.sandbox), "limits": asdict(launch.sandbox.limits)},
        "prompts": [{"name": name, "text": text} for name, text in _prompts(launch, ince=ince).items()],
    }


def _prompts(launch: Launch, *, ince: bool) -> dict[str, str]:
    from simulation.tracks import judge, simulated_user
    from smellsort.ince import audit, briefing, extraction, review

    tasks, track = launch.found.tasks.values(), launch.settings.track
    prompts = {}
    if any(task.interface for task in tasks):
        prompts["Model under test"] = INSTRUCTIONS
    if any(task.format == "humaneval" for task in tasks):
        prompts["HumanEval request"] = HUMANEVAL_REQUEST
    if track == "feedback":
        prompts["Judge"] = judge.PROMPT
    if track != "direct":
        prompts["Simulated user: writing"] = simulated_user.WRITE
        prompts["Simulated user: personas"] = "\n".join(simulated_user.PERSONAS.values())
    if track == "interactive":
        prompts |= {"Simulated user: reading": simulated_user.READ, "Simulated user: rating": simulated_user.RATE}
    if ince:
        prompts["InCE: extraction and audit"] = audit.PROMPT_WITH_EXTRACTION
        prompts |= {"InCE: extraction": extraction.PROMPT, "InCE: audit": audit.PROMPT, "InCE: review": review.PROMPT}
        prompts["InCE: notes to the model"] = "\n".join([*briefing.HEADINGS.values(), briefing.REPAIR])
    return prompts
