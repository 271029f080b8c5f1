import pytest

from smellsort.codebook.lineage import resolve
from smellsort.tables import read_table
from taxonomy.board.layout import Layout
from taxonomy.reconciliation.actions import make_taxonomy, start_reconciliation
from taxonomy.versions.actions import discard_draft, ensure_current_version
from taxonomy.versions.queries import cards_behind, codebook_of, revisions_between
from tests.taxonomy.builders_sorts import create, hand_in, make_draft, make_iteration, move, send
from tests.team import client_for

RENAME = {"do": "rename", "pile": "pile-1", "name": "Lost requirement"}
MERGE = {"do": "merge", "pile": "pile-1", "to": "pile-2"}


@pytest.fixture
def draft(team):
    return make_draft(team)


def change(team, member, draft, *steps, why="It fits.", base=0):
    return send(member, team.url("api:draft", draft.pk), *steps, why=why, base=base)


def piles(draft):
    draft.board.refresh_from_db()
    layout = Layout.from_json(draft.board.layout)
    return {"/".join(path): layout.cards_in(pile) for pile, path in layout.paths().items() if layout.cards_in(pile)}


def test_a_draft_starts_from_the_cut_with_the_sorters_names_and_ends_the_sorting(draft):
    assert piles(draft) == {"Forgot": [1, 2, 3], "Broke": [4, 5, 6]}
    assert draft.iteration.ended_at


def test_categories_discards_and_single_cards_in_a_first_draft(team):
    iteration = make_iteration(team, 8)
    hand_in(
        iteration, team.expert, {"History/Forgot": [1, 2], "History/Ban": [3, 4], "Vague": [5, 6], "Odd": [7], "": [8]}
    )
    hand_in(iteration, team.annotator, {"Rules": [1, 2, 3, 4], "Vague": [5, 6], "Odd": [7], "": [8]})
    draft = start_reconciliation(actor=team.expert, iteration=iteration, clusters=5, categories=4, keep_singles=False)
    assert piles(draft) == {"History/Forgot": [1, 2], "History/Ban": [3, 4], "Vague": [5, 6]}
    assert [draft.board.layout["places"].get(card) for card in "78"] == [None, "discarded"]
    book = codebook_of(make_taxonomy(actor=team.expert, draft=draft, name="Smells", publish=True))
    assert [code.key for code in book.labels] == ["forgot", "ban", "vague"]


def test_every_change_is_logged_with_who_and_why(team, draft):
    assert "Say why" in change(team, team.expert, draft, RENAME, why=" ").json()["detail"]
    change(team, team.expert, draft, RENAME, why="=clearer")
    change(team, team.owner, draft, move("pile-2", 3), why="It broke.")
    client_for(team.owner).post(team.url("api:draft-comments", draft.pk), {"text": "Unsure.", "card": 3})
    change(team, team.expert, draft, MERGE, why="One thing.", base=2)
    table = read_table(client_for(team.expert).get(team.url("draft-log-file", draft.pk)).content)
    assert [row.cells[1:] for row in table] == [
        ("expert", "Renamed “Forgot” to “Lost requirement”.", "=clearer"),
        ("owner", "Moved #3 from “Lost requirement” to “Broke”.", "It broke."),
        ("owner", "Commented on #3.", "Unsure."),
        ("expert", "Merged “Lost requirement” into “Broke”.", "One thing."),
    ]


@pytest.mark.parametrize(
    ("first", "second", "clashes"),
    [
        (move("pile-2", 3), move("discarded", 3), True),
        (RENAME, RENAME | {"name": "Other"}, True),
        (MERGE, move("pile-1", 4), True),
        (MERGE, RENAME, True),
        (RENAME, MERGE, True),
        (move("pile-1", 4), MERGE, True),
        (MERGE, {"do": "merge", "pile": "pile-2", "to": "pile-1"}, True),
        (create("inner", parent="pile-1"), {"do": "remove", "pile": "pile-1"}, True),
        (move("pile-2", 3), move("pile-2", 2), False),
        (RENAME, move("pile-1", 4), False),
        (RENAME, {"do": "describe", "pile": "pile-1", "description": "A rule was lost."}, False),
    ],
)
def test_two_experts_never_overwrite_each_other_silently(team, draft, first, second, clashes):
    change(team, team.expert, draft, first, why="My reason")
    before = piles(draft)
    answer = change(team, team.owner, draft, second)
    assert answer.status_code == (409 if clashes else 200)
    if clashes:
        assert answer.json()["detail"].startswith("expert changed this first")
        assert "My reason" in answer.json()["detail"]
        assert piles(draft) == before
        assert change(team, team.owner, draft, second, base=1).status_code == 200


def test_a_decision_that_clashes_keeps_what_was_typed_and_can_be_made_again(team, draft):
    change(team, team.expert, draft, move("pile-2", 3))
    client, url = client_for(team.owner), team.url("draft-card", draft.pk, 3)
    page = client.post(url, {"to": "discarded", "why": "Not a smell", "key": "k", "base": 0}, format="multipart")
    form = page.context["form"]
    assert "expert changed this first" in form.non_field_errors()[0]
    assert (page.context["place"], form["why"].value()) == ("Broke", "Not a smell")
    assert client.post(url, {field.name: field.value() for field in form}, format="multipart").status_code == 302
    assert client.get(team.url("draft-contested", draft.pk)).context["done"] == 1


def test_reconciling_leaves_the_sorts_and_their_agreement_as_they_were(team, draft):
    url = team.url("api:sort-results", draft.iteration_id)
    before = client_for(team.expert).get(url, {"clusters": 2}).json()
    change(team, team.expert, draft, MERGE)
    make_taxonomy(actor=team.expert, draft=draft, name="Smells", publish=True)
    assert client_for(team.expert).get(url, {"clusters": 2}).json() == before


def test_publishing_needs_the_latest_draft_and_locks_it(team, draft):
    change(team, team.expert, draft, RENAME, {"do": "describe", "pile": "pile-1", "description": "A rule was lost."})
    client, url = client_for(team.owner), team.url("api:draft-publish", draft.pk)
    assert client.post(url, {"name": "Smells", "revision": 0}).json()["code"] == "stale"
    version = team.project.taxonomy_versions.get(
        pk=client.post(url, {"name": "Smells", "revision": 1}).json()["version"]
    )
    assert (version.number, codebook_of(version)["lost_requirement"].definition) == (1, "A rule was lost.")
    assert [card.quote for card in cards_behind(version, "lost_requirement")] == ["quote 1", "quote 2", "quote 3"]
    assert "has become the taxonomy" in change(team, team.expert, draft, MERGE, base=1).json()["detail"]
    assert client.post(url, {"name": "Again"}).status_code == 409


def test_discarding_the_unpublished_taxonomy_opens_the_draft_again(team, draft):
    discard_draft(actor=team.expert, version=make_taxonomy(actor=team.expert, draft=draft, name="S", publish=False))
    assert change(team, team.expert, draft, MERGE).status_code == 200


def test_codes_of_a_hybrid_sort_keep_their_keys_rules_and_lineage(team):
    builtin = ensure_current_version(project=team.project)
    iteration = make_iteration(team, kind="hybrid", version=builtin)
    hand_in(iteration, team.expert, {"Code Rollback": [1, 2], "Repetitive Response": [3, 4], "Made-up API": [5, 6]})
    draft = start_reconciliation(actor=team.expert, iteration=iteration)
    ids = {pile["code"]: pile["id"] for pile in draft.board.layout["piles"]}
    merge = {"do": "merge", "pile": ids["repetitive_response"], "to": ids["code_rollback"]}
    change(team, team.expert, draft, merge, {"do": "rename", "pile": ids["code_rollback"], "name": "Going back"})
    version = make_taxonomy(actor=team.expert, draft=draft, name="Smells", publish=True)
    book = codebook_of(version)
    assert (book["code_rollback"].name, book["made_up_api"].codable) == ("Going back", True)
    assert book["code_rollback"].use_when == codebook_of(builtin)["code_rollback"].use_when != ""
    assert resolve("repetitive_response", revisions_between(builtin, version)).certain == ("code_rollback",)
    assert cards_behind(version, "code_rollback").count() == 4
