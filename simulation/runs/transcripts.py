"""Stores a finished attempt: its chat as a simulated session, and its result as an outcome."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

from django.db.models import F
from django.utils import timezone

from ingest.models import Conversation, Session, Source, Split
from ingest.sessions.store import NewSplit, store_splits
from ingest.sources.storing import hashed, store_batch
from simulation.models import Outcome, Run
from simulation.tracks.attempt import Attempt
from smellsort import chat
from smellsort.detection import Detector
from smellsort.disentangle import split_as_given
from smellsort.errors import RefusedError
from smellsort.llm.replies import as_turns


@dataclass(frozen=True)
class Transcript:
    turns: tuple[chat.Turn, ...]
    fields: dict[str, Any]


def prepare(attempt: Attempt, detector: Detector) -> Transcript:
    """The slow part, which is done before the transaction."""
    turns = tuple(as_turns(attempt.messages)) if attempt.steps else ()
    state = "unscored" if not attempt.is_scored else "solved" if attempt.is_solved else "failed"
    fields = {
        "state": state,
        "note": attempt.note,
        "given_turns": attempt.given,
        "turns": len(attempt.steps),
        "tokens": dict(attempt.tokens),
        "tests": [asdict(case) for case in attempt.tests],
        "experience": attempt.experience,
        "smells": _smells(detector, turns, attempt.given),
        "counts": _counts(attempt.steps) | {f"{role}_calls": attempt.calls[role] for role in ("model", "agent")},
        "steps": attempt.steps,
    }
    return Transcript(turns, fields)


def store(run: Run, attempt: Attempt, transcript: Transcript) -> None:
    """The caller holds the transaction. A scored outcome is never replaced, so a replay changes nothing."""
    if not Source.objects.select_for_update().filter(pk=run.source_id, withdrawn_at=None).exists():
        raise RefusedError("The source of this run's transcripts was deleted or withdrawn.")
    if (sent := attempt.settings_sent | run.provenance.get("settings_sent", {})) != run.provenance.get("settings_sent"):
        run.provenance["settings_sent"] = sent
        run.save(update_fields=["provenance"])
    task = run.task_file.tasks.only("pk").get(key=attempt.task.id)
    earlier = run.outcomes.filter(task=task, level=attempt.level).first()
    if earlier and earlier.state != Outcome.State.UNSCORED:
        return
    tries = earlier.tries + 1 if earlier else 1
    if earlier:
        Session.objects.filter(pk=earlier.session_id or 0).update(is_current=False)
    session = _store_session(run, attempt, transcript.turns, tries) if transcript.turns else None
    fields = transcript.fields | {"session": session, "tries": tries}
    Outcome.objects.update_or_create(run=run, task=task, level=attempt.level, defaults=fields)


def _store_session(run: Run, attempt: Attempt, turns: tuple[chat.Turn, ...], tries: int) -> Session:
    key = "/".join(filter(None, [f"sim-{run.token}", attempt.task.id, attempt.level, f"try-{tries}" * (tries > 1)]))
    system = "\n\n".join(each["content"] for each in attempt.messages if each["role"] == "system")
    store_batch(run.source, [hashed(chat.Conversation(key, turns, run.label, system, started_at=timezone.now()))])
    Source.objects.filter(pk=run.source_id).update(imported=F("imported") + 1)
    conversation = Conversation.objects.latest_readings().get(project=run.project, key=key)
    whole = split_as_given(turns, [[turn.number for turn in turns]])
    store_splits([NewSplit(conversation, whole, Split.Method.SIMULATED, replaces=0, needs_review=False)])
    return conversation.sessions.get()


def _smells(detector: Detector, turns: tuple[chat.Turn, ...], given: int) -> dict[str, list[int]]:
    detection = detector.detect(chat.Session("transcript", turns))
    judged = Counter(code for number, codes in detection.judged.items() if number > given for code in codes)
    found = Counter(code for number, code in {(each.turn, each.code) for each in detection.findings} if number > given)
    return {code: [found[code], count] for code, count in judged.items()}


def _counts(steps: list[dict[str, Any]]) -> dict[str, int]:
    wrapped = [step["ince"] for step in steps if "ince" in step]
    return {
        "cut_off": sum(step["cut_off"] for step in steps),
        "ince_questions": sum(each["asked"] for each in wrapped),
        "ince_repairs": sum(each["repairs"] for each in wrapped),
        "ince_steps_skipped": sum(len(each["skipped"]) for each in wrapped),
        "ince_statements_dropped": sum(len(each["dropped"]) for each in wrapped),
    }
