import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.labels.blindness import OPERATOR
from annotator.labels.queries import turn_states
from annotator.models import Mark, Rating, Round
from smellsort.errors import InputError, RefusedError
from smellsort.quotes import locate
from tests.annotator.builders_labels import HEADER, import_lines, label_lines, labelled_round, opened_round
from tests.annotator.builders_rounds import make_round, make_sessions
from tests.commands import smellsort
from tests.team import client_for


@pytest.fixture
def chat(team):
    turns = [("Add.", "Done."), ("😀 Round it.", "😀 Round it.\r\nI keep\r\nthe print."), ("Why?", "Sorry.")]
    return make_sessions(team.project, 1, turns=turns)[0].conversation.key


def test_a_session_is_the_labelled_turns_and_no_row_is_not_rated(team):
    round = labelled_round(team.project, ann="- . rv", bob=". . r")

    assert (round.is_imported, str(round.version).endswith("v1"), round.closed_at is not None) == (True, True, True)
    assert round.items.get().session.turn_numbers == [1, 3]
    answers = {
        state.number: {a.rater.name: set(a.labels) for a in state.answers} for state in turn_states(round, OPERATOR)
    }
    assert answers == {1: {"ann": set()}, 3: {"ann": {"code_rollback", "must_not_violation"}, "bob": {"code_rollback"}}}


def test_quotes_get_offsets_on_the_side_that_their_code_is_about(team, chat):
    done = import_lines(
        team.project,
        [
            f"{chat},2,ann,ambiguous_instruction,,Round it.,",
            f"{chat},2,ann,Code Rollback,1,Round it.,=why",
            f"{chat},2.0,bob,must_not_violation,1,I keep the print.,",
            f"{chat},2,bob,code_rollback,,never said,",
            f"{chat},3,bob,__none__,,,Only an apology",
        ],
    )

    marks = Mark.objects.order_by("pk")
    assert list(marks.values_list("quote_side", "quote_start", "quote_end", "quote", "earlier_turn__number")) == [
        ("prompt", 2, 11, "Round it.", None),
        ("reply", 2, 11, "Round it.", 1),
        ("reply", 13, 31, "I keep\r\nthe print.", 1),
        ("", None, None, "never said", None),
    ]
    assert (done.unlocated_quotes, done.skipped, marks[1].note) == (1, [], "=why")
    assert Rating.objects.get(turn__number=3).note == "Only an apology"


@pytest.mark.parametrize("quote", ["It’s “café”", 'It\'s\u00a0"cafe\u0301"'])
def test_a_quote_is_found_as_a_word_processor_leaves_it(quote):
    assert locate(quote, 'So: It\'s "café".') == (4, 15)


def test_a_code_that_needs_an_earlier_turn_is_kept_on_turn_1_with_a_warning(team):
    done = import_lines(team.project, label_lines(team.project, ann="ra r - . r"))

    assert (done.marks, done.first_turn_marks, done.skipped) == (4, 1, [])
    assert "needs an earlier turn (1)" in done.warnings[0]


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["nowhere,1,bob,__none__,,,"], "no conversation “nowhere”"),
        (["{chat},9,bob,__none__,,,"], "no turn 9"),
        (["{chat},two,bob,__none__,,,"], "whole number"),
        (["{chat},2,,__none__,,,"], "needs a name"),
        (["{chat},2,bob,,,,"], "label is empty"),
        (["{chat},2,bob,rolback,,,"], "“rolback” is not a code"),
        (["{chat},2,bob,code_rollback,,a,b,c", "{chat},2,bob,must_do_omission,,,"], "8 cells"),
        (["{chat},2,bob,__none__,,,", "{chat},2,bob,code_rollback,,,"], "both __none__ and a code"),
    ],
)
def test_a_bad_row_costs_its_whole_rating_and_no_other(team, chat, lines, reason):
    done = import_lines(team.project, [f"{chat},1,ann,__none__,,,", *(line.format(chat=chat) for line in lines)])

    assert [skip.where for skip in done.skipped] == ["line 3", "line 4"][: len(lines)]
    assert reason in done.skipped[0].reason
    assert (done.imported, Rating.objects.count()) == (1, 1)


def test_a_bad_earlier_turn_does_not_cost_the_label(team, chat):
    done = import_lines(team.project, [f"{chat},2,ann,code_rollback,3,,"])
    assert "stored without it" in done.skipped[0].reason
    assert Mark.objects.get().earlier_turn is None


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "no usable row"),
        (["nowhere,1,ann,__none__,,,"], "Line 2: The project has no conversation"),
        (["{chat},0,ann,__none__,,,", "{chat},1,ann,code_rollback,,,"], "counts turns from 0"),
        (["{chat},1,ann,__none__,,,", "{chat},1,expert,__none__,,,"], "cannot also rate as a model"),
    ],
)
def test_a_refused_file_leaves_nothing_behind(team, chat, lines, message):
    with pytest.raises(InputError, match=message):
        import_lines(team.project, [line.format(chat=chat) for line in lines], kind="model")
    assert not Round.objects.exists()
    assert not team.project.members.filter(name="ann").exists()


def test_a_second_file_adds_what_is_new_and_replaces_nothing(team):
    labelled_round(team.project, ann="r -")
    done = import_lines(team.project, label_lines(team.project, ann="r v -", bob="r"))

    assert (done.imported, done.duplicates, [skip.where for skip in done.skipped]) == (2, 1, ["line 3"])
    assert [(state.number, state.labels) for state in turn_states(done.round, OPERATOR)] == [
        (1, ["code_rollback"]),
        (2, []),
        (3, []),
    ]
    item = done.round.items.get()
    assert (item.session.turn_numbers, item.raters_wanted) == ([1, 2, 3], 2)


def test_nothing_joins_a_locked_session_or_a_live_round(team):
    opened_round(team, ann="r", bob="-")
    late = label_lines(team.project, cy="r")
    assert "locked" in import_lines(team.project, late).skipped[0].reason
    with pytest.raises(RefusedError, match="labelled in the app"):
        import_lines(team.project, late, name=make_round(team).name)


def test_the_command_can_be_run_twice_and_reports_skips(team, tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text("\n".join([HEADER.replace("label", "Finding"), *label_lines(team.project, ann="r -", bob="- -")]))
    command = ["labels", path, "--project", "study", "--round", "R", "--json"]
    refused = smellsort(*command)
    assert (refused.status, "“Finding”" in refused.stderr) == (1, True)

    first, second = (smellsort(*command, "--column", "label=Finding") for _ in range(2))
    assert (first.status, first.json["imported"], first.json["annotators"]) == (0, 4, ["ann", "bob"])
    assert (second.status, second.json["imported"], second.json["duplicates"]) == (0, 0, 4)

    path.write_text(path.read_text() + "\nnowhere,1,ann,__none__,,,")
    third = smellsort(*command, "--column", "label=Finding")
    assert (third.status, third.json["skipped"][0]["where"]) == (3, "line 6")


def test_the_api_imports_an_upload(team):
    text = "\n".join([HEADER.replace("label", "Finding"), *label_lines(team.project, judge="r -")])
    data = {
        "file": SimpleUploadedFile("l.csv", text.encode()),
        "round": "R",
        "kind": "model",
        "columns.label": "Finding",
    }
    response = client_for(team.owner).post(team.url("api:label-import"), data, format="multipart")

    assert (response.status_code, response.json()["imported"]) == (200, 2)
    assert team.project.members.get(name="judge").kind == "model"
