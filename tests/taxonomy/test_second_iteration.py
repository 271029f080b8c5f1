"""A second reconciliation, on top of a published taxonomy that has labels."""

import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smellsort.codebook import Code, Codebook, write_codebook
from smellsort.codebook.compare import compare
from smellsort.codebook.editing import Draft
from smellsort.codebook.lineage import Revision, resolve
from smellsort.errors import InputError
from taxonomy.board.work import waiting_for
from taxonomy.decks.actions import start_iteration
from taxonomy.reconciliation.actions import make_taxonomy, start_reconciliation
from taxonomy.versions.actions import import_draft, publish
from taxonomy.versions.queries import cards_behind, changes_between, codebook_of, current_version, revisions_between
from tests.annotator.builders_rounds import make_round, marked, rate_all
from tests.taxonomy.builders_sorts import create, hand_in, make_draft, make_iteration, move, send
from tests.taxonomy.test_decks import upload
from tests.team import client_for


@pytest.fixture
def first(team):
    """Version 1, with Forgot on cards 1 to 3 and Broke on 4 to 6, and a round of labels."""
    draft = make_draft(team)
    send(
        team.expert,
        team.url("api:draft", draft.pk),
        {"do": "describe", "pile": "pile-1", "description": "Lost."},
        base=0,
    )
    version = make_taxonomy(actor=team.expert, draft=draft, name="Smells", publish=True)
    rate_all(team.annotator, make_round(team), marked(1, "broke"))
    return version


def reconcile(team, first, piles, kind="open"):
    iteration = start_iteration(actor=team.expert, deck=first.deck, kind=kind, version=first)
    for sorter in (team.annotator, team.expert):
        hand_in(iteration, sorter, piles)
    return start_reconciliation(actor=team.expert, iteration=iteration)


def cards(version):
    return {code.key: [card.number for card in cards_behind(version, code.key)] for code in codebook_of(version).labels}


def test_retiring_codes_is_announced_and_can_be_undone(team, first):
    draft = reconcile(team, first, {"Forgot": [1, 2, 3], "Other": [4, 5, 6]})
    client, asked = client_for(team.expert), {"name": "Smells", "revision": 0, "publish": "now"}
    assert "Broke (retired)" in client.post(team.url("api:draft-publish", draft.pk), {"name": "S"}).data["detail"]
    review = client.post(team.url("draft-publish", draft.pk), asked, format="multipart", follow=True)
    assert (review.context["losses"], current_version(team.project)) == (
        [("Broke", "retired", ["Pilot"], "broke")],
        first,
    )

    second = publish(actor=team.expert, version=review.context["version"])
    assert codebook_of(second)["forgot"].definition == "Lost."
    file = io.BytesIO(write_codebook(codebook_of(first), "csv"))
    third = publish(actor=team.expert, version=import_draft(actor=team.expert, file=file, file_name="x.csv"))
    assert (third.name, cards(third)["forgot"]) == ("Smells", [1, 2, 3])
    assert resolve("broke", revisions_between(first, third)).certain == ("broke",)


@pytest.mark.parametrize("kind", ["open", "hybrid"])
def test_a_split_on_the_board_is_a_split_and_cards_are_where_they_were_last_put(team, first, kind):
    draft = reconcile(team, first, {"Forgot": [1, 2], "Broke": [3, 4, 5], "": [6]}, kind)
    send(
        team.expert,
        team.url("api:draft", draft.pk),
        create("new", "Crashed"),
        move("new", 5),
        why="It differs.",
        base=0,
    )
    second = make_taxonomy(actor=team.expert, draft=draft, name="Smells", publish=False)
    assert cards(second) == {"forgot": [1, 2], "broke": [3, 4], "crashed": [5]}
    assert {(each.kind, each.key) for each in changes_between(first, second)} == {
        ("split", "broke"),
        ("split", "crashed"),
    }
    assert set(resolve("broke", revisions_between(first, second)).possible) == {"broke", "crashed"}


def test_a_contested_card_cannot_be_settled_on_a_category(team):
    url = team.url("api:draft", make_draft(team).pk)
    send(team.expert, url, create("top"), {"do": "nest", "pile": "pile-1", "parent": "top"}, why="Tidy.", base=0)
    settled = send(team.expert, url, {"do": "settle", "cards": [3], "to": "top"}, why="There.", base=1)
    assert "is a category" in settled.data["detail"]


def test_a_stale_form_does_not_end_a_colleagues_iteration(team):
    deck = make_iteration(team).deck
    for member in (team.owner, team.expert):
        client_for(member).post(team.url("iteration-create", deck.pk), {"kind": "open", "after": 1}, format="multipart")
    assert [bool(each.ended_at) for each in deck.iterations.all()] == [True, False]


def test_imported_sorts_can_be_previewed_and_deleted_and_are_nobodys_work(team):
    iteration = make_iteration(team, 0)
    url, table = team.url("api:sort-import", iteration.pk), b"card,sorter,pile\na,Kim,Memory\nb,Kim,memory\n"
    assert "almost alike" in upload(team.expert, url, table, preview=True).data["warnings"][0]
    assert "as_members" in upload(team.expert, url, table.replace(b"Kim", b"owner")).data["detail"]
    assert not iteration.cards().exists()
    upload(team.expert, url, table)
    assert (iteration.sorts.count(), waiting_for(team.annotator)) == (1, [])
    assert client_for(team.expert).delete(url).status_code == 204
    assert not iteration.sorts.exists() and not team.project.members.filter(name="Kim").exists()


OLD = Codebook(
    "Book",
    (
        *(Code(key, key.upper(), codable=False) for key in "xy"),
        *(Code(key, key.upper(), parent) for key, parent in zip("abcd", "xxyy", strict=True)),
    ),
)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    st.lists(st.tuples(st.sampled_from(["merge", "split", "remove"]), st.integers(0, 9), st.integers(0, 9)), max_size=5)
)
def test_changes_are_named_as_they_were_made(edits):
    """`held` follows, apart from the draft's own record, which old codes each code stands for."""
    draft = Draft(OLD)
    held = {code.key: {code.key: "whole" if code.codable else "category"} for code in OLD.codes}
    for number, (edit, first, second) in enumerate(edits):
        keys = [code.key for code in draft.book.codes]
        key, other = keys[first % len(keys)], keys[second % len(keys)]
        try:
            arguments = {"merge": [other], "split": [[f"P{number}", f"Q{number}"]], "remove": []}[edit]
            draft = getattr(draft, edit)(key, *arguments)
        except InputError:
            continue
        own = held.pop(key)
        if edit == "merge":
            held[other] = own | held[other] | {old: "whole" for old, share in own.items() if share == "whole"}
        elif edit == "split":
            held[key] = {old: share for old, share in own.items() if share == "category"}
            parts = {old: "part" for old in own if old not in held[key]}
            held |= {f"p{number}": parts, f"q{number}": parts}
    changes = compare([Revision(OLD, draft.book, draft.origins)])

    def named(kind):
        return {change.key for change in changes if change.kind == kind}

    assert named("renamed") == set()
    assert named("split") == {key for key, olds in held.items() if "part" in olds.values()}
    assert named("merged") >= {
        key for key, olds in held.items() if any(o != key and s != "part" for o, s in olds.items())
    }
    assert named("removed") <= {code.key for code in OLD.codes}.difference(held, *held.values())


def test_a_draft_takes_no_two_siblings_of_one_name():
    with pytest.raises(InputError, match="side by side"):
        Draft(OLD).edit("b", name="a")
    assert Draft(OLD).edit("c", name="A").book["c"].name == "A"
