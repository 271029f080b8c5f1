from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from django.dispatch import receiver

from ingest.bulk import writing_in_bulk
from ingest.explore import census
from ingest.models import Conversation, Split
from ingest.sessions.batches import Loaded, in_batches
from ingest.sessions.queries import (
    LOCAL_JOB,
    MODEL_JOB,
    awaiting_model,
    awaiting_split,
    redone_methods,
    session_turns,
    split_counts,
)
from ingest.sessions.store import NewSplit, store_splits
from smellsort import disentangle
from smellsort.chat import Turn
from smellsort.languages import human_language
from smellsort.llm import CallError, map_concurrently
from smellsort.llm.batch import PENDING
from workspace.endpoints.clients import JobModels
from workspace.jobs.run import JobRun, gaps, job_ended, job_kind
from workspace.models import Job

PART_JOB = "ingest.split_part"
PART_SIZE, PART_TURNS = 2000, 4000
_LISTED_FAILURES = 500
_ANSWER_TOKENS = 2000  # A weak model can count on for ever. One that reasons first gets more on the next try.


@job_kind(LOCAL_JOB)
def run_split(run: JobRun) -> dict[str, Any]:
    if "parts" not in run.checkpoint:
        waiting = awaiting_split(run.project, **_scope(run))
        spans = _spans(waiting.order_by("pk").values_list("pk", "turn_count").iterator())
        parts = [{"first": span[0], "last": span[-1], "size": len(span)} for span in spans]
        with run.batch():
            run.checkpoint["parts"] = parts
    results = run.fan_out(PART_JOB, [run.params | part for part in run.checkpoint["parts"]], is_heavy=True)
    return {"split": sum(result["split"] for result in results), "failed": 0, "skipped": []}


def _spans(turn_counts: Iterable[tuple[int, int]]) -> Iterator[list[int]]:
    span: list[int] = []
    turns = 0
    for pk, count in turn_counts:
        span.append(pk)
        turns += count
        if len(span) == PART_SIZE or turns >= PART_TURNS:
            yield span
            span, turns = [], 0
    if span:
        yield span


@job_kind(PART_JOB)
@writing_in_bulk()
def run_part(run: JobRun) -> dict[str, Any]:
    waiting = awaiting_split(run.project, **_scope(run)).filter(pk__lte=run.params["last"])
    for batch in in_batches(waiting, after=run.checkpoint.get("after", run.params["first"] - 1)):
        splits = [_split_locally(chat, turns, **_scope(run)) for chat, turns in batch]
        languages = _missing_languages(batch)
        with run.batch(done=run.job.done + len(batch), total=run.params["size"]):
            stored = len(store_splits(splits))
            run.checkpoint.update(after=batch[-1][0].pk, split=run.checkpoint.get("split", 0) + stored)
            for language, ids in languages.items():
                Conversation.objects.filter(pk__in=ids).update(language=language)
    return {"split": run.checkpoint.get("split", 0)}


@job_kind(MODEL_JOB)
def run_model_split(run: JobRun) -> dict[str, Any]:
    """Each answer is stored as it comes, so a job that stops at its cap keeps what it paid for.

    A conversation that has its answer no longer awaits one, so each start takes up all the rest.
    """
    from smellsort.disentangle.llm import split_with_model

    model, state = run.params["model"], run.checkpoint
    client = JobModels(run.job).client(model, purpose="Finding coding sessions", max_tokens=_ANSWER_TOKENS)
    planned = awaiting_model(run.project, model=model, only_unsure=run.params["only_unsure"]).filter(
        pk__lte=run.params["last"], source__in=run.params["sources"]
    )
    done = state.get("split", 0)
    run.progress(done=done, total=done + planned.count())
    failures = []
    for batch in in_batches(planned, after=0):
        for (conversation, turns), found in map_concurrently(
            lambda loaded: split_with_model(loaded[1], client),
            batch,
            workers=client.endpoint.concurrency,
            on_wait=lambda: run.progress(message=client.connection.wait_reason),
        ):
            if isinstance(found, CallError):
                if str(found) != PENDING:
                    failures.append((conversation.pk, {"conversation_id": conversation.key, "reason": str(found)}))
                run.progress(done=state.get("split", 0) + len(failures))
                continue
            new = NewSplit(conversation, _doubted(found, turns), Split.Method.LLM, conversation.split.revision, model)
            with run.batch(done=state.get("split", 0) + len(failures) + 1):
                state["split"] = state.get("split", 0) + len(store_splits([new]))
    split, skipped = state.get("split", 0), [why for _, why in sorted(failures)][:_LISTED_FAILURES]
    reason = skipped[0]["reason"] if skipped else ""
    return {"split": split, "skipped": skipped, **gaps(len(failures), split + len(failures), "conversation", reason)}


def _scope(run: JobRun) -> dict[str, bool]:
    return {name: run.params.get(name, False) for name in ("again", "whole")}


def _split_locally(conversation: Conversation, turns: list[Turn], *, again: bool, whole: bool) -> NewSplit:
    earlier: Split | None = getattr(conversation, "split", None)
    stands = earlier and earlier.method not in (Split.Method.LOCAL, *redone_methods(again=again, whole=whole))
    method = earlier.method if earlier and stands else Split.Method.WHOLE if whole else Split.Method.LOCAL
    if method == Split.Method.WHOLE:
        found = disentangle.split_as_given(turns, [[turn.number for turn in turns]])
    else:
        found = disentangle.split_locally(turns)
    new = NewSplit(conversation, found, method, earlier.revision if earlier else 0)
    if earlier is None or method in (Split.Method.LOCAL, Split.Method.WHOLE):
        return new
    kept = session_turns(conversation)
    # Shortening a conversation deletes the sessions that reached further, so their turns must be placed anew.
    seen = earlier.turn_count if earlier.turn_count <= len(turns) else 0
    found = disentangle.carried_over(turns, kept, seen, found)
    return replace(new, found=found, model=earlier.model, reviewer=earlier.reviewer)


def _doubted(found: disentangle.Split, turns: list[Turn]) -> disentangle.Split:
    """A model gives no confidence. Where the local method disagrees with it, the review should look first."""
    local = disentangle.split_locally(turns)
    agreed = max(local.confidence, disentangle.UNSURE_BELOW)
    return replace(found, confidence=agreed if local.sessions == found.sessions else 0.5)


def _missing_languages(batch: list[Loaded]) -> dict[str, list[int]]:
    ids = defaultdict(list)
    for conversation, turns in batch:
        if not conversation.language:
            ids[human_language(turns)].append(conversation.pk)
    return ids


@receiver(job_ended)
def count_ahead(job: Job, **_: object) -> None:
    """Takes a large project's counts now, so that the next page need not."""
    if (
        census.changes_chats(job.kind)
        and job.project.conversations.all()[census.KEEP_FROM_CONVERSATIONS - 1 :].exists()
    ):
        split_counts(job.project)
