import pytest

from taxonomy.board.actions import start_sort
from taxonomy.board.layout import Layout
from taxonomy.board.queries import shuffled_cards
from taxonomy.board.work import waiting_for
from taxonomy.decks.actions import NewCard, add_cards, end_iteration, start_iteration
from taxonomy.versions.actions import ensure_current_version
from tests.taxonomy.builders_sorts import FIRST, create, hand_in, make_iteration, move, send
from tests.team import client_for, make_member


class Sorter:
    def __init__(self, team, **options):
        self.team, self.iteration = team, make_iteration(team, **options)
        self.sort = start_sort(actor=team.annotator, iteration=self.iteration)

    def send(self, *steps, **fields):
        return send(self.team.annotator, self.team.url("api:sort", self.sort.pk), *steps, **fields)

    def submit(self, **fields):
        return client_for(self.team.annotator).post(self.team.url("api:sort-submit", self.sort.pk), fields)

    @property
    def piles(self):
        self.sort.board.refresh_from_db()
        layout = Layout.from_json(self.sort.board.layout)
        return {"/".join(path): layout.cards_in(pile) for pile, path in layout.paths().items()}


@pytest.fixture
def sorter(team):
    return Sorter(team)


def test_piles_are_made_renamed_nested_merged_and_removed(sorter):
    sorter.send(create("a"), create("b"), create("c"), move("a", 1, 2), move("b", 3), move("c", 4))
    sorter.send({"do": "rename", "pile": "a", "name": "Forgot"}, {"do": "nest", "pile": "c", "parent": "b"})
    assert sorter.piles == {"Forgot": [1, 2], "b": [3], "b/c": [4]}
    sorter.send({"do": "merge", "pile": "b", "to": "a"})
    assert sorter.piles == {"Forgot": [1, 2, 3], "Forgot/c": [4]}
    state = sorter.send({"do": "remove", "pile": "a"}).json()
    assert (sorter.piles, state["layout"]["places"], state["revision"]) == ({"c": [4]}, {"4": "c"}, 4)


def test_an_operation_that_arrives_again_changes_nothing(sorter):
    sorter.send(create("a"), create("b"), move("a", 1), key="first")
    sorter.send(move("b", 1))
    again = sorter.send(create("a"), create("b"), move("a", 1), key="first")
    assert (again.status_code, again.json()["revision"], sorter.piles) == (200, 2, {"a": [], "b": [1]})


def test_a_move_from_a_second_tab_brings_back_the_pile_that_the_first_removed(sorter):
    sorter.send(create("a"), create("b", parent="a"), {"do": "remove", "pile": "b"}, {"do": "remove", "pile": "a"})
    sorter.send(move("b", 1))
    assert sorter.piles == {"a": [], "a/b": [1]}


def test_namesakes_from_two_tabs_stay_two_piles(sorter):
    sorter.send(create("a", "Same"), create("b", "Same"), create("c", "Same (2)"), move("a", 1), move("b", 2))
    assert sorter.piles == {"Same": [1], "Same (2)": [2], "Same (2) (2)": []}


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (move("nowhere", 1), "not on this board"),
        (move("a", 7), "no card 7"),
        ({"do": "nest", "pile": "a", "parent": "b"}, "inside itself"),
        (create("a", parent="b"), "inside itself"),
        ({"do": "merge", "pile": "a", "to": "b"}, "a pile inside it"),
        (create("aside"), "the id of a tray"),
        ({"do": "rename", "pile": "a"}, "needs `name`"),
        (create("c", "nul\0"), "Null characters"),
    ],
)
def test_a_bad_step_undoes_its_whole_operation(sorter, step, message):
    sorter.send(create("a"), create("b", parent="a"))
    refused = sorter.send(move("a", 2), step)
    assert message in refused.json()["detail"]
    assert sorter.piles == {"a": [], "a/b": []}


def test_submitting_needs_every_card_placed_and_locks_the_sort(sorter):
    sorter.send(create("a"), move("a", 1, 2, 3, 4), move("aside", 5), key="sent")
    assert "Still unsorted: 1" in sorter.submit().json()["detail"]
    sorter.send(move("discarded", 6))
    assert sorter.submit(revision=1).json()["code"] == "stale"
    assert sorter.submit(revision=2).json()["state"] == "submitted"
    assert "You have submitted" in sorter.send(move("a", 5)).json()["detail"]
    assert sorter.send(move("a", 5), key="sent").status_code == 200
    assert sorter.piles == {"a": [1, 2, 3, 4]}


def test_ending_the_iteration_locks_every_sort(team, sorter):
    end_iteration(actor=team.expert, iteration=sorter.iteration)
    assert "has ended" in sorter.send(move("aside", 1)).json()["detail"]
    late = client_for(team.second_annotator).post(team.url("api:sort-start", sorter.iteration.pk))
    assert "has ended" in late.json()["detail"]


@pytest.mark.parametrize(("kind", "new_pile"), [("closed", 409), ("hybrid", 200)])
def test_given_piles_take_cards_and_stay_as_they_are(team, kind, new_pile):
    sorter = Sorter(team, kind=kind, version=ensure_current_version(project=team.project))
    assert sorter.send(move("code-2", 1)).status_code == 200
    assert sorter.piles["User Intent Quality/Ambiguous Instruction"] == [1]
    assert "is a category" in sorter.send(move("code-1", 1)).json()["detail"]
    assert "stays as it is" in sorter.send({"do": "remove", "pile": "code-2"}).json()["detail"]
    assert sorter.send(create("mine")).status_code == new_pile


def test_each_sorter_has_an_order_of_their_own_that_new_cards_do_not_disturb(team):
    iteration = make_iteration(team, 30)
    boards = [start_sort(actor=member, iteration=iteration).board for member in (team.annotator, team.expert)]
    first, second = ([card.number for card in shuffled_cards(board)] for board in boards)
    add_cards(actor=team.expert, deck=iteration.deck, cards=[NewCard("late")])
    assert first != second
    assert [card.number for card in shuffled_cards(boards[0]) if card.number != 31] == first


def test_a_member_who_joins_later_finds_the_deck_and_can_sort_it(team):
    iteration = make_iteration(team)
    hand_in(iteration, team.annotator, FIRST)
    newcomer = make_member(team.project, "newcomer")
    assert ([work.total for work in waiting_for(newcomer)], waiting_for(team.annotator)) == ([6], [])
    board = client_for(newcomer).post(team.url("sort-start", iteration.pk), follow=True)
    assert len(board.context["board"]["cards"]) == 6


def test_a_sorter_can_start_the_next_iteration_from_their_own_piles(team):
    first = make_iteration(team)
    hand_in(first, team.annotator, FIRST)
    add_cards(actor=team.expert, deck=first.deck, cards=[NewCard("late")])
    second = start_iteration(actor=team.expert, deck=first.deck)
    own, other = (
        start_sort(actor=member, iteration=second, carry_over=True).board.layout["places"]
        for member in (team.annotator, team.second_annotator)
    )
    assert (len(own), other, first.cards().count(), second.cards().count()) == (6, {}, 6, 7)


def test_a_move_takes_the_same_few_queries_at_any_size(team, django_assert_max_num_queries):
    sorter, client = Sorter(team, cards=300), client_for(team.annotator)
    with django_assert_max_num_queries(16):
        response = client.post(team.url("api:sort", sorter.sort.pk), {"key": "k", "steps": [move("aside", 1, 300)]})
    assert response.json()["layout"]["places"] == {"1": "aside", "300": "aside"}
