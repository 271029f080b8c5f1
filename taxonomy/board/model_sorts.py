"""A model as one more sorter of a deck. It sees the cards and the deck's instructions, and nobody's piles."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from ingest.models import Conversation
from ingest.sources.queries import sources_behind
from smellsort.errors import RefusedError
from smellsort.llm import CallError, map_concurrently
from smellsort.plurals import counted
from taxonomy.board.actions import first_layout, new_sort
from taxonomy.board.layout import ASIDE, Layout
from taxonomy.board.queries import sort_rules
from taxonomy.decks.actions import hold
from taxonomy.decks.queries import iterations
from taxonomy.models import Iteration, Sort
from workspace.endpoints.actions import allow_sending
from workspace.endpoints.clients import JobModels
from workspace.endpoints.plans import Cap, Plan, SentSource, make_plan
from workspace.jobs.actions import enqueue
from workspace.jobs.run import JobRun, job_kind
from workspace.models import Job, Member
from workspace.projects.actions import rater_named
from workspace.web.navigation import project_url

JOB = "taxonomy.model_sort"


def plan_model_sort(iteration: Iteration, model: str) -> Plan:
    from smellsort.cardsort.llm import estimate_sort

    _check(iteration, model)
    cards, texts = iteration.cards(), _texts(iteration)
    chats = {
        *cards.values_list("turn__conversation", flat=True),
        *cards.values_list("session__conversation", flat=True),
    }
    sources: list[Any] = list(sources_behind(Conversation.objects.filter(pk__in=chats - {None}).values("pk")))
    if cards.filter(turn=None, session=None).exists():
        sources.append(SentSource(None, "cards from a table", is_internal=True))
    given, can_create = _given_piles(first_layout(iteration)), sort_rules(iteration).can_create
    return make_plan(
        what=f"the notes and quotes of {counted(len(texts), 'card')}",
        models={"sorter": model},
        sources=sources,
        estimate=estimate_sort(texts, given, iteration.deck.instructions, can_create=can_create),
    )


@transaction.atomic
def start_model_sort(*, actor: Member, iteration: Iteration, model: str, cap: Cap) -> Job:
    plan = plan_model_sort(hold(iteration), model)
    if job := model_sort_jobs(iteration).filter(params__model=model, state__in=Job.ACTIVE).first():
        return job
    job = enqueue(
        project=actor.project,
        actor=actor,
        kind=JOB,
        title=f"Sort “{iteration}” with {model}",
        params={"iteration": iteration.pk, "model": model, "cards": sorted(_texts(iteration))},
        page=project_url("deck", actor.project, iteration.deck_id),
    )
    allow_sending(job=job, plan=plan, cap=cap)
    return job


def model_sort_jobs(iteration: Iteration) -> QuerySet[Job]:
    return Job.objects.filter(project=iteration.deck.project_id, kind=JOB, params__iteration=iteration.pk)


@job_kind(JOB)
def run_model_sort(run: JobRun) -> dict[str, Any]:
    """A sort is stored whole or not at all. After a failure the replies that were paid for are used again."""
    from smellsort.cardsort.llm import handfuls, name_piles, place_cards

    model, iteration = run.params["model"], iterations(run.project).filter(pk=run.params["iteration"]).first()
    if iteration is None:
        raise RefusedError("This deck was deleted.")
    _check(iteration, model)
    models, layout, brief = JobModels(run.job), first_layout(iteration), iteration.deck.instructions
    client = models.client(model, purpose="Sorting cards", scope=f"iteration {iteration.pk}")
    # Cards that came later were not in the plan.
    approved = set(run.params["cards"])
    cards = {number: text for number, text in _texts(iteration).items() if number in approved}
    if sort_rules(iteration).can_create:
        named = models.wait_for(run, lambda: name_piles(client, cards, _given_piles(layout), brief))
        for name, description in named.items():
            layout.add(name, description=description)
    piles, ids = _given_piles(layout), {layout.name_of(pile.id): pile.id for pile in layout.standing}
    run.progress(done=0, total=len(cards))
    for some, placed in map_concurrently(
        lambda some: place_cards(client, some, piles, brief),
        handfuls(cards),
        workers=client.endpoint.concurrency,
        on_wait=lambda: run.progress(message=models.wait_reason),
    ):
        if isinstance(placed, CallError):
            raise placed
        layout.places |= {number: ids[placed[number]] if number in placed else ASIDE for number in some}
        run.progress(done=len(layout.places))
    with run.batch():
        _check(hold(iteration), model)
        sorter = rater_named(project=run.project, name=model, kind=Member.Kind.MODEL)
        new_sort(iteration, sorter, layout, Sort.State.SUBMITTED, is_imported=True)
    return {}


def _check(iteration: Iteration, model: str) -> None:
    if iteration.ended_at:
        raise RefusedError("The sorting has ended, and its results stay as they are. Start another iteration.")
    if not iteration.cards().exists():
        raise RefusedError("This deck has no cards yet.")
    if iteration.sorts.filter(sorter__name=model).exists():
        raise RefusedError(f"{model} has a sort in this iteration already.")


def _texts(iteration: Iteration) -> dict[int, str]:
    rows = iteration.cards().values_list("number", "note", "quote")
    return {number: f"{note}\nQuote: {quote}".strip() if quote else note for number, note, quote in rows}


def _given_piles(layout: Layout) -> dict[str, str]:
    return {layout.name_of(pile.id): pile.description for pile in layout.standing if not pile.heading}
