import pytest

from smellsort.passages import Passages

CHAT = [
    "Load the Tariff\r\ntable, then bill each client by hand. Mail ann@corp.io",
    "请把这个函数改成异步的。`bill_all()`",
]


@pytest.mark.parametrize(
    ("note", "left"),
    [
        ("It ignores load the tariff table then bill each, twice", "It ignores […], twice"),
        ("Drops “the tariff table” and `bill_all`, but not 'the cache'", "Drops […] and […], but not 'the cache'"),
        ("用户说把这个函数改成异步但没有改", "用户说[…]但没有改"),
        ("It prints ann@corp.io", "It prints […]"),
        (
            "It doesn't bill each client, and the user's not told",
            "It doesn't bill each client, and the user's not told",
        ),
        ('Only "?" and "arif" and mail ann corp 请把', 'Only "?" and "arif" and mail ann corp 请把'),
    ],
)
def test_a_note_loses_what_it_copied_and_keeps_the_rest(note, left):
    assert Passages(CHAT).removed_from(note) == left
