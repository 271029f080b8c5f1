import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from ingest.models import Sample
from taxonomy.board.actions import start_sort
from taxonomy.decks.actions import NewCard, add_cards
from taxonomy.decks.queries import waiting_cards
from taxonomy.versions.actions import ensure_current_version
from tests.annotator.builders_rounds import make_sessions
from tests.taxonomy.builders_sorts import FIRST, hand_in, make_iteration, sorted_iteration
from tests.team import client_for, make_member
from workspace.models import Role


def upload(member, url, text, **fields):
    file = SimpleUploadedFile("table.csv", text if isinstance(text, bytes) else text.encode())
    return client_for(member).post(url, {"file": file, **fields}, format="multipart")


def test_a_deck_is_made_on_its_page_and_filled_from_a_table(team):
    turn = make_sessions(team.project, 2)[0].turns()[1]
    created = client_for(team.expert).post(team.url("deck-create"), {"name": "D", "kind": "open"}, format="multipart")
    table = f"ID;Text;Quote;Conversation ID;Turn\n7;forgot <b>;x;{turn.conversation.key};2.0\n8;broke;;;\n"
    for _ in range(2):
        assert upload(team.expert, created.url, table).status_code == 302
    cards = team.project.decks.get().cards.all()
    assert [(card.name, card.note, card.turn) for card in cards] == [("7", "forgot <b>", turn), ("8", "broke", None)]
    context = client_for(team.annotator).get(team.url("card-context", cards[0].deck_id, 1)).content.decode()
    assert "forgot &lt;b&gt;" in context
    assert "data-cards-turn" in context


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("what,else\na,b\n", "Its columns are: “what”, “else”"),
        ("id,note\n1,a\n1,b\n", "Line 3: two different cards have the id “1”"),
        ("id,note\n1,a\n2,\n", "Line 3 has neither"),
        ("note,conversation_id\na,nowhere\n", "Line 2: this project has no conversation “nowhere”"),
    ],
)
def test_a_bad_table_of_cards_adds_none(team, table, message):
    deck = make_iteration(team, 0).deck
    assert message in upload(team.expert, team.url("api:card-list", deck.pk), table).json()["detail"]
    assert not deck.cards.exists()


def test_columns_with_unusual_names_are_chosen_in_a_preview(team):
    iteration, table = make_iteration(team, 0), "Thing,Who,Heap\na,ann,x\nb,ann,x\n"
    preview = upload(team.expert, team.url("sort-preview"), table).context
    assert (preview["headers"], [found for _, found in preview["columns"]]) == (["Thing", "Who", "Heap"], [""] * 3)
    chosen = {"column_item": "Thing", "column_annotator": "Who", "column_label": "Heap"}
    upload(team.expert, team.url("sort-import", iteration.pk), table, kind="person", **chosen)
    assert (iteration.sorts.get().sorter.name, [card.note for card in iteration.cards()]) == ("ann", ["a", "b"])


def test_whole_sessions_become_cards_that_open_all_their_turns(team):
    deck, sessions = make_iteration(team, 0).deck, make_sessions(team.project, 2)
    sample = Sample.objects.create(project=team.project, name="s", seed=1, frame_size=9, size=len(sessions))
    for position, session in enumerate(sessions):
        sample.draws.create(session=session, position=position)
    added = client_for(team.expert).post(team.url("api:card-list", deck.pk), {"sample": sample.pk}).json()
    shown = client_for(team.annotator).get(team.url("api:card", deck.pk, 1)).json()
    assert added == {"added": len(sessions)}
    assert [turn["number"] for turn in shown["turns"]] == sessions[0].turn_numbers
    assert shown["card"]["quote"] == shown["turns"][0]["prompt"]


def test_card_numbers_do_not_follow_the_order_of_the_authors(team):
    turns = list(make_sessions(team.project, 2)[0].turns())
    cards = [NewCard(f"{author} on {turn.number}", turn=turn) for author in "AB" for turn in turns]
    one, other = (make_iteration(team, order, name) for name, order in [("one", cards), ("other", cards[::-1])])
    assert [card.note for card in one.cards()] == [card.note for card in other.cards()]


def test_new_cards_wait_once_a_sort_is_submitted(team):
    iteration = make_iteration(team)
    start_sort(actor=team.expert, iteration=iteration)
    add_cards(actor=team.expert, deck=iteration.deck, cards=[NewCard("in time")])
    hand_in(iteration, team.annotator, FIRST)
    add_cards(actor=team.expert, deck=iteration.deck, cards=[NewCard("late")])
    assert (iteration.cards().count(), [card.note for card in waiting_cards(iteration.deck)]) == (7, ["late"])


def test_only_the_decks_owner_allows_cards_like_this_one(team):
    deck = make_iteration(team, [NewCard("forgot the type hints"), NewCard("zzz"), NewCard("no type hint")]).deck
    other, settings = make_member(team.project, "other", Role.EXPERT), {"name": "Notes", "allows_alike": True}
    assert client_for(other).put(team.url("api:deck", deck.pk), settings).status_code == 409
    assert client_for(team.annotator).get(team.url("api:card-alike", deck.pk, 1)).status_code == 409
    client_for(team.expert).put(team.url("api:deck", deck.pk), settings)
    assert [
        card["number"] for card in client_for(team.annotator).get(team.url("api:card-alike", deck.pk, 1)).json()
    ] == [3]


def test_a_deck_that_was_sorted_is_not_deleted(team):
    used, unused = sorted_iteration(team).deck, make_iteration(team, name="Unused").deck
    statuses = [client_for(team.owner).delete(team.url("api:deck", deck.pk)).status_code for deck in (used, unused)]
    assert (statuses, team.project.decks.get()) == ([409, 204], used)


def test_a_closed_sort_needs_a_published_taxonomy(team):
    refused = client_for(team.expert).post(team.url("api:deck-list"), {"name": "D", "kind": "closed"})
    assert "published taxonomy" in refused.json()["detail"]
    assert not team.project.decks.exists()


@pytest.mark.parametrize("layout", ["sorts", "kardsort"])
def test_exported_sorts_give_the_same_results_in_a_new_deck(team, layout):
    first, client = make_iteration(team), client_for(team.expert)
    for sorter, piles in [(team.annotator, {"A/B": [1, 2], "A": [3], "": [4, 5]}), (team.expert, FIRST)]:
        hand_in(first, sorter, piles)
    exported = client.get(team.url("sort-file", first.pk, layout, "csv")).content
    second = make_iteration(team, 0, "Copy")
    assert upload(team.expert, team.url("api:sort-import", second.pk), exported, as_members=True).json() == {"added": 2}
    client.post(team.url("api:iteration-end", second.pk))
    before, after = (client.get(team.url("api:sort-results", each.pk)).json() for each in (first, second))
    assert (after["pair_kappa"], after["clusters"]) == (before["pair_kappa"], before["clusters"])


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("note 9,bob,Code Rollback", "such as “note 9”"),
        ("note 2,bob,Made up", "none of its codes"),
        ("note 2,expert,code_rollback", "expert has a sort"),
        ("note 2,Ann,Code Rollback", "may be one sorter"),
        (",bob,Code Rollback", "line 3: “item” is empty"),
    ],
)
def test_a_bad_file_of_sorts_imports_none(team, row, message):
    iteration = make_iteration(team, kind="closed", version=ensure_current_version(project=team.project))
    start_sort(actor=team.expert, iteration=iteration)
    table = f"item,annotator,label\nnote 1,ann,code rollback\n{row}\n"
    assert message in upload(team.expert, team.url("api:sort-import", iteration.pk), table).json()["detail"]
    assert (iteration.sorts.count(), team.project.members.filter(name="ann").exists()) == (1, False)
