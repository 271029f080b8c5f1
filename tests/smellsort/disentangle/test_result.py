import pytest

from smellsort.disentangle import carried_over, split_as_given
from smellsort.errors import InputError
from tests.smellsort.disentangle.chats import INVOICES, RENAME, RENAME_MORE, SOUP, groups, turns

CHAT = turns(RENAME, INVOICES, SOUP, RENAME_MORE, INVOICES)


def test_given_groups_are_put_in_order():
    assert groups(split_as_given(CHAT, [[5, 2], [4, 1]])) == [[1, 4], [2, 5]]


@pytest.mark.parametrize(
    ("given", "message"), [([[1], [1, 2]], "Turn 1 is named more"), ([[6]], "no turn 6"), ([[]], "at least one")]
)
def test_groups_that_are_no_partition_are_refused(given, message):
    with pytest.raises(InputError, match=message):
        split_as_given(CHAT, given)


def test_new_turns_join_the_kept_groups_and_leave_rejected_turns_out():
    proposed = split_as_given(CHAT, [[1, 4], [2, 5]])
    assert groups(carried_over(CHAT, [[1, 3]], 3, proposed)) == [[1, 3, 4], [5]]
