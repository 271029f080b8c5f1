from smellsort.code_blocks import code_blocks, prose


def test_offsets_point_into_the_text_across_crlf():
    text = "Try 🙂:\r\n```Python title\r\nx = 1\r\n```\r\nDone."

    (block,) = code_blocks(text)

    assert (block.tag, block.code, block.is_closed) == ("python", "x = 1\r\n", True)
    assert text[block.start : block.end] == block.code
    assert prose(text) == "Try 🙂:\r\n\nDone."


def test_a_longer_fence_holds_a_shorter_one():
    (block,) = code_blocks("````md\n```js\nf()\n```\n````")

    assert block.code == "```js\nf()\n```\n"


def test_a_block_that_was_cut_off_runs_to_the_end():
    first, second = code_blocks("1. Run:\n   ```\n   ls\n   ```\n```c\nint main(")

    assert first.code == "   ls\n"
    assert (second.code, second.is_closed) == ("int main(", False)


def test_backticks_within_a_line_are_no_fence():
    assert code_blocks("```ls -l``` lists files") == []
