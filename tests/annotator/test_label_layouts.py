"""Labels as other tools and other studies write them."""

import json

import pytest

from tests.annotator.builders_questions import publish_book
from tests.commands import smellsort
from tests.corpus.builders_releases import add_chats

SMELLS = [("c", 1, "ann", []), ("c", 2, "ann", ["loop", "forget"])]


@pytest.fixture
def labels(team, tmp_path):
    add_chats(team.project, ["c", "d"])
    publish_book(team.project)

    def run(name, content, *flags, round="R"):
        path = tmp_path / name
        path.write_text(content if isinstance(content, str) else "\n".join(map(json.dumps, content)))
        return smellsort("labels", path, "--project", "study", "--round", round, "--json", *flags)

    return run


def dumped(*keys, round="R"):
    lines = smellsort("dump", "labels", "--project", "study", "--round", round).lines
    return [tuple(line[key] for key in keys or ("conversation_id", "turn", "annotator", "labels")) for line in lines]


def task(turn, *results, **annotation):
    result = [{"from_name": name, "type": kind, "value": {kind: value}} for name, kind, value in results]
    annotations = [{"completed_by": {"id": 1, "email": "ann"}, "result": result, **annotation}]
    return {"id": 7 + turn, "data": {"conversation_id": "c", "turn": turn}, "annotations": annotations}


@pytest.mark.parametrize(
    ("name", "content", "flags"),
    [
        ("a.jsonl", [{"id": "c", "turn": t, "rater": "ann", "labels": keys} for _, t, _, keys in SMELLS], []),
        ("a.jsonl", [{"conversation_hash": "c", "found": [[], ["Loop", "Forget"]]}], ["--annotator", "ann"]),
        ("a.jsonl", [{"id": "c", "labels": {"1": [], "2": ["loop", "forget"]}}], ["--annotator", "ann"]),
        (
            "a.jsonl",
            [{"id": "c", "manual": [{"label": ["Loop", "Forget"], "turn": 2}, {"label": [], "turn": 1}], "raw": ["x"]}],
            ["--annotator", "ann"],
        ),
        ("a.txt", [{"id": "c", "turns": [{"smells": []}, {"smells": ["loop", "forget"]}]}], ["--annotator", "ann"]),
        ("a.csv", "chat_id,turn,label\nc,1,__none__\nc,2,Loop; Forget", ["--annotator", "ann"]),
        ("a.csv", "chat_id,turn,label\nc,1,\nc,2,loop|forget", ["--annotator", "ann", "--blank", "clean"]),
        ("a.csv", "chat_id,turn,coder,Loop,forget\nc,1,ann,0,0\nc,2,ann,1,yes", []),
        ("a.tsv", "chat_id\tturn\tuser\tq:::loop\tq:::forget\nc\t1\tann\t0\t0\nc\t2\tann\tloop\t1", []),
        (
            "a.json",
            json.dumps([task(1), task(2, ("s", "choices", ["Loop", "Forget"])), task(3, was_cancelled=True)], indent=1),
            [],
        ),
        (
            "a.csv",
            "annotation_id,annotator,conversation_id,id,turn,faults\n1,ann,c,8,1,\n"
            '2,ann,c,9,2,"{""choices"": [""Loop"", ""Forget""]}"',
            [],
        ),
    ],
)
def test_each_layout_gives_the_same_ratings(labels, name, content, flags):
    outcome = labels(name, content, *flags)
    assert (outcome.status, outcome.stderr) == (0, "")
    assert dumped() == SMELLS


def test_each_rater_may_have_a_column(labels):
    labels("a.csv", "chat_id,turn,ann,bob\nc,1,loop,__none__\nc,2,,forget")
    assert dumped() == [("c", 1, "ann", ["loop"]), ("c", 1, "bob", []), ("c", 2, "bob", ["forget"])]


def test_label_studio_answers_several_questions_at_once(labels):
    first = task(1, ("role", "choices", ["Ask"]), ("outcome", "rating", 2), ("smells", "choices", ["Loop"]))
    assert labels("a.json", json.dumps([first, task(2, ("role", "choices", ["Fix"]))])).status == 0
    assert dumped("turn", "labels") == [(None, ["mid"]), (1, ["loop", "ask"]), (2, ["fix"])]


def test_a_file_judges_only_what_its_columns_are_about(labels):
    labels("a.csv", "chat_id,turn,Loop\nc,1,0\nc,2,1", "--annotator", "ann", round="ticks")
    assert dumped("covered", round="ticks") == [(["loop"],)] * 2
    labels("a.csv", "chat_id,turn,label\nc,1,ask", "--annotator", "ann", round="roles")
    assert dumped("covered", round="roles") == [(["ask", "fix", "thank"],)]
    labels("a.csv", "chat_id,Outcome\nc,3\nd,1", "--annotator", "ann", round="chats")
    assert dumped("turn", "labels", "session_id", round="chats") == [
        (None, ["high"], "c:1-3"),
        (None, ["low"], "d:1-3"),
    ]


def test_a_later_file_adds_other_codes_and_the_sessions_answer_stays_one(labels):
    labels("a.csv", "chat_id,turn,Role,Outcome\nc,2,fix,2\nc,3,thank,2", "--annotator", "ann")
    labels("b.csv", "chat_id,turn,label\nc,1,loop\nc,2,forget", "--annotator", "ann", "--codes", "smells")
    labels("c.csv", "chat_id,turn,label\nc,,low", "--annotator", "bob")
    assert dumped("turn", "annotator", "labels", "settled") == [
        (1, "ann", ["loop"], ["loop"]),
        (None, "ann", ["mid"], None),
        (2, "ann", ["forget", "fix"], ["forget", "fix"]),
        (None, "bob", ["low"], None),
        (3, "ann", ["thank"], ["thank"]),
    ]


def test_two_answers_cost_only_their_question(labels):
    outcome = labels("a.csv", "chat_id,turn,label\nc,1,ask\nc,1,fix\nc,1,loop", "--annotator", "ann")
    assert (outcome.status, "“Role” takes one answer" in outcome.stderr) == (3, True)
    assert dumped("labels", "covered") == [(["loop"], ["loop", "forget"])]


UNKNOWN = "chat_id,turn,rater,label\nc,1,ann,loop\nc,1,ann,Must-Do Omit\nc,2,ann,Other\nc,3,ann,__none__"


@pytest.mark.parametrize("table", ["theirs,ours\nMust-Do Omit,forget\nOther,", "Other;ignore\nmust-do omit;Forget"])
def test_an_unknown_label_leaves_the_other_codes_open_until_it_is_mapped(labels, tmp_path, table):
    first = labels("a.csv", UNKNOWN)
    assert (first.status, first.json["unknown_labels"]) == (3, {"Must-Do Omit": 1, "Other": 1})
    assert dumped("turn", "labels", "covered") == [(1, ["loop"], ["loop"]), (3, [], ["loop", "forget"])]

    (tmp_path / "map.csv").write_text(table)
    assert labels("a.csv", UNKNOWN, "--map", tmp_path / "map.csv").status == 0
    assert dumped("turn", "labels") == [(1, ["loop", "forget"]), (2, []), (3, [])]
    assert labels("a.csv", UNKNOWN, "--map", tmp_path / "map.csv").json["imported"] == 0


def test_a_dump_is_read_back_by_labels_and_by_agreement(labels, tmp_path):
    labels("a.csv", "chat_id,turn,rater,Role,Outcome\nc,1,ann,ask,1\nc,2,ann,fix,1\nc,1,bob,ask,3\nc,2,bob,fix,3")
    dump = smellsort("dump", "labels", "--project", "study").stdout
    assert labels("dump.jsonl", dump, round="Again").status == 0
    assert dumped("turn", "annotator", "labels", "covered", round="Again") == dumped(
        "turn", "annotator", "labels", "covered"
    )
    report = smellsort("agreement", tmp_path / "dump.jsonl", "--json").json
    assert (report["items"], report["overall"]["observed"]) == (3, pytest.approx(2 / 3))


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        ("chat_id,turn,label\nc,1,loop", [], "--annotator NAME"),
        ("chat_id,turn,rater,label\nc,1,bob,loop", ["--annotator", "ann"], "names its raters"),
        ("chat_id,turn,rater,first,final\nc,1,bob,loop,forget", [], "--column label=HEADER"),
        ("chat_id,turn,rater,label\nc,0,bob,loop", [], "--source-turns"),
        ("chat_id,turn,rater,label\nc,1,bob,loop", ["--source-turns"], "no source numbers"),
        ("chat_id,turn,rater,Loop\nc,1,bob,0\nd,1,bob,maybe", ["--codes", "nope"], "no code or category"),
        ("chat_id,turn,rater,prompt,answer,label\nc,1,bob,Hello,Hi,loop", [], "other prompts under the id"),
    ],
)
def test_what_is_unclear_is_refused_with_its_remedy(team, labels, content, flags, message):
    outcome = labels("a.csv", content, *flags)
    assert (outcome.status, message in outcome.stderr, team.project.rounds.count()) == (1, True, 0), outcome.stderr


def test_the_sources_own_numbers_may_start_at_0_and_have_gaps(labels, tmp_path):
    chats = tmp_path / "chats.csv"
    chats.write_text("chat_id,index,role,text\ne,0,user,A\ne,1,assistant,B\ne,4,user,C\ne,5,assistant,D")
    smellsort("import", chats, "--project", "study")
    table = "chat_id,turn,label,earlier_turn\ne,1,forget,\ne,5,loop,0\ne,2,loop,"
    outcome = labels("a.csv", table, "--annotator", "ann", "--source-turns")
    assert [skip["where"] for skip in outcome.json["skipped"]] == ["line 4"]
    assert dumped("turn", "labels") == [(1, ["forget"]), (2, ["loop"])]


def test_prompts_tell_whose_numbers_a_workbook_has_though_one_was_edited(labels, tmp_path):
    book = "chat_id,round_id,label,prompt,answer\ne,0,ask,A,a\ne,1,fix,B,b\ne,3,thank,C,c"
    (tmp_path / "chats.csv").write_text(book)
    smellsort("import", tmp_path / "chats.csv", "--project", "study")
    assert labels("a.csv", book.replace(",B,", ",Edited,"), "--annotator", "ann").status == 0
    assert dumped("turn", "labels") == [(1, ["ask"]), (2, ["fix"]), (3, ["thank"])]

    shifted = "chat_id,turn,label,prompt,answer\nc,1,ask,Ask 1 of c,\nc,2,fix,Ask 3 of c,"
    assert "prompt of another turn" in labels("a.csv", shifted, "--annotator", "ann", round="S").stderr
