import pytest

from smellsort.code_blocks import code_blocks
from smellsort.languages import NOT_CODE, OTHER, block_language


def language(code, tag=""):
    return block_language(code_blocks(f"```{tag}\n{code}\n```")[0])


@pytest.mark.parametrize(
    ("tag", "expected"),
    [("py", "Python"), ("C++", "C++"), ("{r}", "R"), ("js:app.js", "JavaScript"), ("main.go", "Go"), ("zsh", "Shell")],
)
def test_a_tag_names_the_language(tag, expected):
    assert language("x", tag) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("def area(r):\r\n    return 3.14 * r * r", "Python"),
        ("const total = items.length;\nconsole.log(total);", "JavaScript"),
        ("const a = 1;\nconst b = 2;\nlet name: string = 'x';", "TypeScript"),
        ("#include <stdio.h>\nint main() {\n}", "C"),
        ("#include <vector>\nint main() {\n}", "C++"),
        ("using System;\nConsole.WriteLine(1);", "C#"),
        ("public static void main(String[] args) {\n  System.out.println(1);\n}", "Java"),
        ("SELECT name\nFROM users\nWHERE id = 3;", "SQL"),
        ("pip install requests", "Shell"),
        ("<div>\n  <p>Hello</p>\n</div>", "HTML"),
        ("proc greet {\n  say(hello);\n}", OTHER),
    ],
)
def test_untagged_code_is_guessed(code, expected):
    assert language(code) == expected
    assert language(code, "text") == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "The kettle sings at dawn;\nthe cat ignores it.",
        "| City | People |\n|---|---|\n| Oslo | 700,000 |",
        "/imagine prompt: a lighthouse in fog, oil on canvas --ar 3:2",
        "x = 2y + 3\ny = 4",
    ],
)
def test_prose_tables_and_sums_are_not_code(text):
    assert language(text) == NOT_CODE


def test_markdown_is_not_code_whatever_it_quotes():
    assert language("pip install requests", "markdown") == NOT_CODE
