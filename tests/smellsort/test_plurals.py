from smellsort.plurals import counted


def test_only_one_takes_the_singular():
    assert [counted(number, "turn") for number in (0, 1, 1200)] == ["0 turns", "1 turn", "1,200 turns"]
    assert [counted(number, "try", "tries") for number in (1, 2)] == ["1 try", "2 tries"]
