from collections.abc import Sequence

from django.db import transaction

from smellsort.codebook.editing import refuse_namesakes
from smellsort.errors import InputError, RefusedError, StaleError
from taxonomy.analysis.results import sorted_results
from taxonomy.board.actions import change_board
from taxonomy.board.layout import Layout
from taxonomy.board.steps import Step
from taxonomy.decks.actions import end_iteration, hold
from taxonomy.models import Board, Card, DraftComment, Iteration, Reconciliation, TaxonomyVersion
from taxonomy.reconciliation.codes import propose
from taxonomy.reconciliation.first_draft import layout_of_cut
from taxonomy.reconciliation.queries import DRAFT_RULES, why_draft_is_locked
from taxonomy.versions import actions as versions
from taxonomy.versions.losses import losses
from workspace.audit.actions import record
from workspace.models import Member


def start_reconciliation(
    *,
    actor: Member,
    iteration: Iteration,
    clusters: int | None = None,
    categories: int | None = None,
    keep_singles: bool = True,
) -> Reconciliation:
    """Takes a cut as a draft and ends the sorting. Without `keep_singles`, cards that stand alone are left unsorted."""
    # The tree takes a while and is cached, so it is grown before anybody has to wait for this transaction.
    sorted_results(actor, iteration).analysis.clusters(clusters)
    with transaction.atomic():
        end_iteration(actor=actor, iteration=iteration)
        results = sorted_results(actor, iteration)
        clusters = clusters or results.analysis.dendrogram.majority_cut
        layout = layout_of_cut(results, clusters, categories=categories, keep_singles=keep_singles)
        board = Board.objects.create(iteration=iteration, layout=layout.as_json())
        record(
            project=actor.project, actor=actor, action="deck.reconciling", summary=f"Began reconciling “{iteration}”"
        )
        return Reconciliation.objects.create(iteration=iteration, board=board, clusters=clusters, started_by=actor)


@transaction.atomic
def change_draft(*, actor: Member, draft: Reconciliation, key: str, steps: Sequence[Step], why: str, base: int) -> None:
    locked = _held(draft)
    change_board(actor, draft.board, DRAFT_RULES, locked, key=key, steps=steps, why=why, base=base)


def add_comment(*, actor: Member, draft: Reconciliation, text: str, card: Card | None = None) -> DraftComment:
    if not text.strip():
        raise InputError("The comment is empty.")
    return draft.comments.create(author=actor, card=card, text=text.strip())


@transaction.atomic
def make_taxonomy(
    *,
    actor: Member,
    draft: Reconciliation,
    name: str,
    publish: bool,
    revision: int | None = None,
    retire: bool = False,
) -> TaxonomyVersion:
    """Locks the draft, and gives a version that is published or can still be edited. `revision` is the one seen.

    Publishing at once skips the review, so it costs earlier labels nothing unless `retire` allows that.
    """
    if locked := _held(draft):
        raise RefusedError(locked)
    draft.board.refresh_from_db()
    if revision not in (None, draft.board.revision):
        raise StaleError("Somebody changed the draft while you were looking. Check the codes again.")
    iteration = draft.iteration
    proposal = propose(iteration, Layout.from_json(draft.board.layout), name)
    refuse_namesakes(proposal.book)
    ids = dict(iteration.cards().values_list("number", "pk"))
    version = versions.create_draft(
        project=actor.project,
        actor=actor,
        book=proposal.book,
        cards={key: [ids[number] for number in numbers] for key, numbers in proposal.cards.items()},
        deck=iteration.deck,
        based_on=iteration.version,
        origins=proposal.origins,
        sorted_again=set(ids.values()),
    )
    draft.version = version
    draft.save(update_fields=["version"])
    if not publish:
        return version
    if not retire and (lost := losses(version)):
        names = ", ".join(f"{loss.name} ({loss.fate})" for loss in lost)
        raise RefusedError(
            f"Earlier labels rest on codes that this changes: {names}. "
            "Send publish=false to review the changes, or retire=true."
        )
    return versions.publish(actor=actor, version=version, note=f"Reconciled from “{iteration}”.")


def _held(draft: Reconciliation) -> str:
    """Waits for other writers, and says why the draft is locked if it is."""
    hold(draft.iteration)
    draft.refresh_from_db(fields=["version"])
    return why_draft_is_locked(draft)
