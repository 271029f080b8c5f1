import pytest

from smellsort.chat import Turn
from smellsort.languages import human_language

PASTED = "\n".join(["for row in rows:", "    print(row.total_price)"] * 20)


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("Why does this loop never print the last row of my table?", "English"),
        ("为什么 pandas 的 DataFrame 合并之后多了很多行", "Chinese"),
        (f"{PASTED}\nпочему этот цикл ничего не выводит?", "Russian"),
        (f"¿Por qué este bucle no muestra la última fila de la tabla?\n```\n{PASTED}\n```", "Spanish"),
        ("このループが止まらないのはなぜですか", "Japanese"),
    ],
)
def test_the_users_words_decide_and_pasted_code_does_not(prompt, expected):
    assert human_language([Turn(1, prompt, "")]) == expected


def test_the_reply_helps_when_the_prompt_is_short():
    assert human_language([Turn(1, "git?", "Damit lassen sich Änderungen an Dateien nachverfolgen.")]) == "German"


def test_no_words_give_no_language():
    assert human_language([Turn(1, "1 + 1", "2")]) == ""
    assert human_language([]) == ""
