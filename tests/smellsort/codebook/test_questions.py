import pytest

from smellsort.codebook import builtin_codebook, read_codebook, write_codebook
from smellsort.codebook.compare import compare
from smellsort.codebook.editing import Draft, refuse_unanswerable
from smellsort.codebook.lineage import Revision, State, with_one_answer
from smellsort.errors import InputError
from tests.annotator.builders_questions import BOOK


def asked(book):
    return [(question.key, question.choice, question.unit, question.codes) for question in book.questions]


@pytest.mark.parametrize("file_format", ["csv", "json", "qdc"])
def test_each_file_gives_the_questions_back(file_format):
    assert read_codebook(write_codebook(BOOK, file_format)) == BOOK
    assert asked(BOOK) == [
        ("role", "one", "turn", ("ask", "fix", "thank")),
        ("outcome", "scale", "session", ("low", "mid", "high")),
    ]


def test_a_codebook_with_no_question_is_written_as_it_was_released():
    assert b'"choice"' not in write_codebook(builtin_codebook(), "json")


def test_a_table_may_give_the_question_on_the_rows_of_its_codes():
    book = read_codebook(b"Category,Code,Choice,Unit\nType,Bug,One,Session\nType,Idea,one,session\nSmell,Loop,,")
    assert asked(book) == [("type", "one", "session", ("bug", "idea"))]


def test_questions_inherit_the_unit_of_the_category_above():
    book = read_codebook(b"name,parent,choice,unit\nChat,,,session\nSolved,Chat,,\nType,Chat,one,\nA,Type,,\nB,Type,,")
    assert asked(book) == [("chat", "any", "session", ("solved",)), ("type", "one", "session", ("a", "b"))]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("Type,,two,\nA,Type,,", "not “two”"),
        ("Type,,one,chat\nA,Type,,", "not “chat”"),
        ("A,Type,one,\nB,Type,scale,", "Only a category"),
        ("Type,,one,\nKind,Type,one,\nA,Kind,,", "cannot be a question too"),
        ("Type,,one,\nA,Type,,", "at least two codes"),
    ],
)
def test_a_question_that_cannot_be_asked_is_refused(table, message):
    with pytest.raises(InputError, match=message):
        refuse_unanswerable(read_codebook(f"name,parent,choice,unit\n{table}".encode()))


def test_labels_do_not_carry_over_to_another_unit():
    revision = Revision(BOOK, Draft(BOOK).edit("smells", unit="session").book)
    carried = revision.carry({"loop": State.PRESENT, "forget": State.ABSENT})
    assert (carried["loop"], carried["forget"]) == (State.REVIEW, State.NOT_ASSESSED)
    assert [(each.kind, each.detail) for each in compare([revision])] == [
        ("question", "now takes any codes for each session")
    ]


def test_earlier_labels_with_two_answers_or_none_are_no_answer():
    both = {"ask": State.PRESENT, "fix": State.PRESENT, "thank": State.ABSENT}
    role = BOOK.questions[:1]
    assert with_one_answer(both, role) == both | {"ask": State.REVIEW, "fix": State.REVIEW}
    assert set(with_one_answer(dict.fromkeys(both, State.ABSENT), role).values()) == {State.NOT_ASSESSED}
