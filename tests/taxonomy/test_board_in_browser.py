from playwright.sync_api import expect

from taxonomy.board.actions import start_sort
from taxonomy.decks.actions import NewCard
from tests.browser import inspect
from tests.taxonomy.board_page import BoardPage
from tests.taxonomy.builders_sorts import make_iteration

NOTES = ["forgot the hints", "forgot the docstring", "<img src=x> broke it", "old bug is back", "same again", "vague"]


def open_board(team, browser):
    iteration = make_iteration(team, [NewCard(note) for note in NOTES], allows_alike=True)
    sort = start_sort(actor=team.annotator, iteration=iteration)
    return BoardPage(browser.page(team.annotator, team.url("sort", sort.pk)))


def expect_server_to_agree(board):
    shown = board.piles()
    board.expect_saving()
    board.page.reload()
    assert BoardPage(board.page).piles() == shown


def test_a_whole_sort_by_keyboard_and_by_dragging(team, browser):
    board = open_board(team, browser)
    board.answer("/", "FORGOT")
    board.press("Control+a")
    board.answer("m", "Lost rule")
    board.press("Escape")
    assert board.piles() == {"Unsorted": [3, 4, 5, 6], "Lost rule": [1, 2]}

    for words, keys in [("broke", "m"), ("#4", "."), ("same", "a"), ("vague", "d")]:
        board.answer("/", words)
        board.answer(keys, *["Broke"] * (keys == "m"))
    board.press("Escape")
    board.answer("g", "bro")
    board.answer("r", "Regression")
    board.answer("e", "It worked before.")
    board.answer("p", "History")
    board.answer("/", "old bug")
    board.answer("s", "Rollback")
    board.press("Escape")
    nested = {
        "Lost rule": [1, 2],
        "History/Regression": [3],
        "History/Rollback": [4],
        "Put aside": [5],
        "Discarded": [6],
    }
    assert board.piles() == nested
    inspect(board.page, "board")

    board.answer("g", "History")
    board.answer("Shift+M", "lost")
    assert board.piles()["Lost rule/Rollback"] == [4]
    board.press("Delete")
    assert board.piles()["Unsorted"] == [1, 2]
    board.press("z", "z", "Shift+Z", "Control+z")
    assert board.piles() == nested
    expect_server_to_agree(board)

    board.card(1).click()
    board.press("l")
    expect(board.page.locator(".sort-card")).to_have_count(2)
    board.press("Escape")
    board.select(5, 6)
    board.press("f")
    expect(board.card(4)).to_be_hidden()
    board.card(5).drag_to(board.head("Rollback"))
    board.head("Lost rule").drag_to(board.head("History"))
    assert board.piles() == {"History/Lost rule": [1, 2], "History/Regression": [3], "History/Rollback": [4, 5, 6]}
    expect_server_to_agree(board)
    board.submit()


def test_a_lost_connection_a_reload_and_a_second_tab_lose_nothing(team, browser):
    browser.expects_failed_requests = True
    first = open_board(team, browser)
    profile, address = first.page.context, first.page.url

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    profile.route("**/api/**", lose_the_answer)
    first.select(1, 2)
    first.answer("m", "Kept")
    first.expect_saving("offline")
    profile.unroute_all(behavior="ignoreErrors")
    profile.route("**/api/**", lambda route: route.abort())
    first.select(3)
    first.press("d")
    first.page.reload()
    assert BoardPage(first.page).piles() == {"Unsorted": [4, 5, 6], "Kept": [1, 2], "Discarded": [3]}

    tab = profile.new_page()
    tab.goto(address)
    second = BoardPage(tab)
    second.select(4)
    second.answer("m", "Kept")
    first.select(5)
    first.press("a")
    profile.unroute_all(behavior="ignoreErrors")
    for board in (first, second):
        board.expect_saving()
    for board in (first, second):
        expect(board.page.locator("[data-progress]")).to_have_text("5 of 6 cards placed")
        assert board.piles() == {"Unsorted": [6], "Kept": [1, 2, 4], "Discarded": [3], "Put aside": [5]}
    assert team.annotator.sorts.get().board.operations.count() == 4
