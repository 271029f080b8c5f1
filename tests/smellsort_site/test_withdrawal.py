from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection

from annotator.models import Mark
from corpus.models import Release
from ingest.explore.filters import Filters, filtered_conversations
from ingest.models import Turn
from smellsort.errors import RefusedError
from taxonomy.decks.actions import NewCard
from taxonomy.models import Card, Deck
from taxonomy.reconciliation.actions import start_reconciliation
from taxonomy.versions.edits import add_example_from_turn
from tests.commands import smellsort
from tests.corpus.builders_releases import Exported, add_round, both
from tests.ingest.builders_sources import chat, log_line, make_source, uploaded
from tests.taxonomy.builders_sorts import create, send, sorted_iteration
from tests.team import client_for, make_team
from workspace.jobs.workers import run_unclaimed_jobs

SECRET = "quetzalcoatlus"


def tables_holding(text):
    return [model.__name__ for model in apps.get_models() if text in str(list(model.objects.values_list()))]


def quote_everywhere(team, key, number):
    turn = Turn.objects.get(conversation__key=key, number=number)
    add_round(team.project, "pilot", [*both(key, number, "code_rollback", 1, SECRET), *both("kept", 1)])
    deck = Deck.objects.create(project=team.project, name="deck")
    Card.objects.create(deck=deck, number=1, note="It regressed", quote=SECRET, turn=turn)
    add_example_from_turn(actor=team.expert, key="code_rollback", turn=turn, text=SECRET, why="")
    run_unclaimed_jobs()


def withdraw(team, source):
    assert client_for(team.owner).post(team.url("api:source-withdraw", source.pk)).status_code == 202
    run_unclaimed_jobs()
    assert set(team.project.jobs.values_list("state", flat=True)) == {"done"}


def test_withdrawal_erases_the_text_everywhere_and_keeps_the_labels(transactional_db, tmp_path):
    team = make_team()
    gone = chat("gone", "a", "b", f"{SECRET} " * 2000, f"Here is {SECRET}", system=SECRET)
    source = make_source(team.project, [gone])
    make_source(team.project, [chat("kept", "wombat", "b")])
    quote_everywhere(team, "gone", 2)
    assert Exported(tmp_path / "before").holding(SECRET)
    assert {"Turn", "Mark", "Card", "CodeExample"} <= set(tables_holding(SECRET))
    impact = client_for(team.owner).get(team.url("api:source-withdraw", source.pk)).data
    assert [impact[key] for key in ("turns", "ratings", "cards", "examples", "rounds")] == [2, 2, 1, 1, ["pilot"]]

    withdraw(team, source)

    assert tables_holding(SECRET) == []
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        assert not any(SECRET.encode() in file.read_bytes() for file in database.parent.glob(f"{database.name}*"))
    assert [filtered_conversations(team.project, Filters(query=word)).count() for word in (SECRET, "wombat")] == [0, 1]
    assert list(Mark.objects.values_list("code_key", flat=True)) == ["code_rollback"] * 2
    assert Release.objects.get().withdrawn_at
    after = Exported(tmp_path / "after")
    assert (after.holding(SECRET), after.turns["gone", 2]["labels"]) == ([], ["code_rollback"])
    assert [line["id"] for line in smellsort("dump", "conversations", "--project", "study").lines] == ["kept"]
    with pytest.raises(RefusedError, match="withdrawn"):
        make_source(team.project, [chat("gone", "a", "b", SECRET)])


def test_turns_from_a_later_export_keep_its_terms_and_go_with_it(team, tmp_path):
    make_source(team.project, [chat("grown", "wombat", "b"), chat("kept", "a", "b")], sharing="public", licence="MIT")
    later = make_source(team.project, [chat("grown", "wombat", "b", "c", SECRET)])
    quote_everywhere(team, "grown", 2)
    assert Exported(tmp_path / "public", "--public").holding(SECRET) == []

    withdraw(team, later)

    assert not {"Turn", "Card"} & set(tables_holding(SECRET))
    assert Turn.objects.get(conversation__key="grown", number=1).prompt == "wombat"


def test_a_withdrawal_names_what_else_holds_the_text_and_erases_it_from_boards(team):
    copied = f"the {SECRET} flew over the lake"
    make_source(team.project, [chat("c", copied, "b")], "january")
    february = make_source(team.project, [chat("c", copied, "b"), chat("own", copied, "d")], "february")
    uploaded(team.owner, log_line("own", "a"), "forgotten.jsonl")
    turn = Turn.objects.get(conversation__key="own")
    iteration = sorted_iteration(team, cards=[NewCard(f"note {n}", turn=turn) for n in range(6)])
    draft = start_reconciliation(actor=team.expert, iteration=iteration)
    send(team.expert, team.url("api:draft", draft.pk), create("p", description=f"As in {copied}"), why=copied)
    run_unclaimed_jobs()

    withdraw(team, february)

    assert tables_holding(SECRET) == ["Turn"]
    page = client_for(team.owner).get(team.url("source", february.pk)).text
    assert "“january” holds turns of 1 of these" in page and "“forgotten.jsonl” has not been imported" in page
