from types import SimpleNamespace

from django.template import Context, Template

from smellsort import Step, Turn

TURN = Turn(3, "use <b>numpy</b>", "I used **numpy**, then numpy again", (Step("call", "<i>run", "<script>"),))


def show(quotes=()):
    template = Template("{% load turns %}{% show_turn turn quotes=quotes %}")
    return template.render(Context({"turn": TURN, "quotes": quotes}))


def test_a_turn_shows_its_text_as_text():
    html = show()

    assert 'id="turn-3"' in html
    assert 'id="turn-3-step-0"' in html
    assert not any(tag in html for tag in ("<b>", "<i>", "<script>", "<mark>"))


def test_a_quote_is_marked_at_its_offsets_on_its_own_side():
    html = show([SimpleNamespace(quote="numpy", quote_side="reply", quote_start=23, quote_end=28)])

    assert html.count("<mark>") == 1
    assert "then <mark>numpy</mark> again" in html


def test_a_quote_without_offsets_is_looked_for():
    assert "<mark>again</mark>" in show("again")
