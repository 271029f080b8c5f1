from annotator.adjudication.actions import give_verdict, open_adjudication, settle_by_majority
from annotator.rounds.actions import create_round
from corpus.models import Release
from tests.annotator.builders_rounds import make_round, marked, rate_all, rate_next
from tests.commands import smellsort
from tests.corpus.builders_releases import Exported, add_chats, add_round, both
from tests.taxonomy.builders_versions import revise_builtin

ROLLBACK, VAGUE = "code_rollback", "ambiguous_instruction"


def test_the_stated_rule_decides_turns_that_repeat(team, tmp_path):
    add_chats(team.project, ["a", "b", "c"])
    add_round(team.project, "pilot", [row for key in "abc" for row in both(key, 1, VAGUE)])
    add_round(team.project, "batch", [*both("a", 1), ("b", 1, "Alice", "__none__")])
    add_round(team.project, "judge", [("c", 1, "gpt", "__none__"), ("c", 2, "gpt", ROLLBACK, 1)], kind="model")
    rounds = ["judge", "batch", "pilot"]

    turns = Exported(tmp_path / "latest", rounds=rounds).turns
    assert {turn: (row["labels"], row["round"], row["labelled_by"]) for turn, row in turns.items()} == {
        ("a", 1): ([], "batch", "person"),
        ("b", 1): ([VAGUE], "pilot", "person"),
        ("c", 1): ([VAGUE], "pilot", "person"),
        ("c", 2): ([ROLLBACK], "judge", "model"),
    }
    strict = Exported(tmp_path / "agree", "--repeats", "agree", rounds=rounds)
    assert set(strict.by_turn("tables/unresolved")) == {("a", 1), ("b", 1)}


def test_each_turn_says_how_it_was_settled(team, tmp_path):
    add_chats(team.project, ["a"])
    votes = [("a", 1, "Alice", VAGUE), ("a", 1, "Bob", VAGUE), ("a", 1, "Cy", "__none__")]
    dispute = [("a", 2, "Alice", ROLLBACK, 1), ("a", 2, "Bob", "__none__")]
    round = add_round(team.project, "pilot", [*votes, *dispute, *both("a", 3)])
    assert Exported(tmp_path / "before", "--name", "v1").outcome.json == {"turns": 1, "unresolved": 2}

    open_adjudication(actor=team.expert, round=round)
    settle_by_majority(actor=team.expert, round=round)
    give_verdict(actor=team.expert, item=round.items.get(), number=2, code_keys=[ROLLBACK])
    give_verdict(actor=team.expert, item=round.items.get(), number=3, code_keys=[VAGUE], reason="Both missed it")
    exported = Exported(tmp_path / "after")

    assert [(row["settled_by"], row["labels"], row["verdict_reason"]) for row in exported.turns.values()] == [
        ("majority", [VAGUE], ""),
        ("verdict", [ROLLBACK], ""),
        ("overruled", [VAGUE], "Both missed it"),
    ]
    assert "methods/report.md" in exported.holding("Majority vote was chosen")
    assert Release.objects.get(name="v1").manifest["counts"]["turns"] == 1
    refused = smellsort("export", "--project", "study", "--round", "pilot", "--out", tmp_path / "v1", "--name", "v1")
    assert refused.status == 1 and "is frozen" in refused.stderr


def test_a_top_up_round_fills_in_the_codes_of_a_newer_version(team, tmp_path):
    pilot = make_round(team, name="pilot")
    raters = [team.annotator, team.second_annotator]
    for rater in raters:
        rate_all(rater, pilot, marked(1, "incomplete_instruction"), marked(3, "repetitive_response", earlier_turn=2))
    asked = {"version": revise_builtin(team), "code_keys": ["same_code", "same_advice", "invented_api"]}
    top_up = create_round(
        project=team.project, actor=team.expert, name="top-up", raters=raters, earlier_round=pilot, **asked
    )
    [again] = {
        rate_next(rater, top_up, marked(3, "same_advice", earlier_turn=2)).item.session.conversation.key
        for rater in raters
    }
    rate_next(team.annotator, top_up)
    other = pilot.items.exclude(session__conversation__key=again).get().session.conversation.key

    exported = Exported(tmp_path, rounds=["pilot", "top-up"])

    assert {turn: (row["labels"], row["not_assessed"]) for turn, row in exported.turns.items()} == {
        (again, 1): ([VAGUE], []),
        (again, 2): ([], []),
        (again, 3): (["same_advice"], []),
        (other, 1): ([VAGUE], ["invented_api"]),
        (other, 2): ([], ["invented_api"]),
    }
    assert exported.turns[again, 1]["evidence"][0]["code"] == VAGUE
    assert exported.by_turn("tables/unresolved")[other, 3]["needs_review"] == ["same_code", "same_advice"]
    cells = exported.by_turn("tables/turn_codes")[other, 3]
    assert (cells["same_code"], cells[ROLLBACK]) == ("not_assessed", "absent")
    assert "codebook/version-1.json" in exported.files


def test_conversations_and_their_copies_keep_their_side_in_a_later_release(team, tmp_path):
    chats = {f"c{number}": [(f"Task {number}. " * 30, "Done")] for number in range(12)}
    add_chats(team.project, chats)
    add_round(team.project, "pilot", [row for key in chats for row in both(key, 1)])
    first = {key: row["split"] for (key, _), row in Exported(tmp_path / "first").turns.items()}
    add_chats(team.project, {f"copy-{key}": [(turns[0][0], "Another reply")] for key, turns in chats.items()})
    add_round(team.project, "more", [row for key in chats for row in both(f"copy-{key}", 1) + both(key, 1, VAGUE)])

    later = Exported(tmp_path / "later", "--seed", "7", "--shares", "34/33/33", rounds=["more"]).turns

    assert len(set(first.values())) == 3
    assert all(later[key, 1]["split"] == later[f"copy-{key}", 1]["split"] == split for key, split in first.items())
