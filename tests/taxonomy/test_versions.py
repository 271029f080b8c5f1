import io

import pytest

from ingest.models import Conversation, Source, Turn
from smellsort.codebook import Code, Codebook, builtin_codebook, read_codebook, write_codebook
from smellsort.codebook.lineage import resolve
from smellsort.errors import RefusedError, StaleError
from taxonomy.decks.actions import NewCard, add_cards, create_deck
from taxonomy.versions import actions, edits
from taxonomy.versions.queries import (
    cards_behind,
    changes_between,
    code_history,
    codebook_of,
    current_version,
    draft_stamp,
    revisions_between,
    stamp,
)
from tests.team import client_for


@pytest.fixture
def first(team):
    return actions.ensure_current_version(project=team.project)


@pytest.fixture
def draft(team, first):
    return actions.start_draft(actor=team.expert, start=actions.Start.CURRENT)


@pytest.fixture
def turn(team):
    source = Source.objects.create(project=team.project, name="logs")
    conversation = Conversation.objects.create(project=team.project, source=source, key="chat-1", turn_count=2)
    return Turn.objects.create(conversation=conversation, number=2, prompt="Still fails", reply="Try the same again")


def test_a_new_project_starts_from_the_built_in_taxonomy_once(team, first):
    assert codebook_of(first) == builtin_codebook()
    assert actions.ensure_current_version(project=team.project) == first == current_version(team.project)


def test_a_published_version_cannot_change(team, first):
    with pytest.raises(RefusedError, match="cannot change"):
        edits.edit_code(actor=team.expert, version=first, key="code_rollback", name="Other")
    with pytest.raises(RefusedError, match="cannot change"):
        actions.discard_draft(actor=team.expert, version=first)


def test_old_labels_resolve_through_renames_moves_merges_and_splits(team, first, draft):
    on = {"actor": team.expert, "version": draft}
    edits.edit_code(**on, key="code_rollback", name="Regression", parent="")
    edits.merge_code(**on, key="incomplete_instruction", into="ambiguous_instruction")
    edits.edit_code(**on, key="must_not_violation", definition="Reworded.")
    edits.edit_code(**on, key="must_do_omission", definition="Redefined.")
    actions.publish(**on, reworded=["must_not_violation"])
    on["version"] = third = actions.start_draft(actor=team.expert, start=actions.Start.CURRENT)
    edits.split_code(**on, key="repetitive_response", names=["Same code", "Same advice"])
    assert edits.add_code(**on, name="Incomplete Instruction") == "incomplete_instruction_2"
    actions.publish(**on)

    revisions = revisions_between(first, third)
    fates = {code.key: resolve(code.key, revisions) for code in builtin_codebook().labels}
    assert fates["code_rollback"].certain == ("code_rollback",)
    assert fates["incomplete_instruction"].certain == ("ambiguous_instruction",)
    assert fates["must_not_violation"].certain == ("must_not_violation",)
    assert fates["must_do_omission"].possible == ("must_do_omission",)
    assert fates["repetitive_response"].possible == ("same_code", "same_advice")
    assert codebook_of(first) == builtin_codebook()
    assert {"renamed", "moved", "merged", "split", "added"} <= {change.kind for change in changes_between(first, third)}
    history = [
        (step.number, [change.kind for change in changes]) for step, changes in code_history(third, "code_rollback")
    ]
    assert history == [(2, ["renamed", "moved"]), (1, ["added"])]


def test_cards_follow_their_code_through_a_merge_and_into_later_versions(team):
    deck = create_deck(project=team.project, actor=team.expert, name="Notes")
    one, two = add_cards(
        actor=team.expert, deck=deck, cards=[NewCard(note="lost it", quote="a quote"), NewCard(note="two")]
    )
    book = Codebook("Ours", (Code("a", "A"), Code("b", "B")))
    draft = actions.create_draft(
        project=team.project, actor=team.expert, book=book, cards={"a": [one.pk], "b": [two.pk]}
    )
    edits.merge_code(actor=team.expert, version=draft, key="a", into="b")
    actions.publish(actor=team.expert, version=draft)
    later = actions.start_draft(actor=team.expert, start=actions.Start.CURRENT)

    assert set(cards_behind(later, "b")) == {one, two}
    page = team.url("code", draft.pk, "b")
    assert "a quote" in client_for(team.expert).get(page).text
    assert "a quote" not in client_for(team.annotator).get(page).text


def test_two_experts_never_overwrite_each_other_unnoticed(team, draft):
    book, reviewed = codebook_of(draft), draft_stamp(draft)
    for actor, key in [(team.owner, "code_rollback"), (team.expert, "must_do_omission")]:
        edits.edit_code(actor=actor, version=draft, key=key, seen=stamp(book[key]), definition="Theirs.")
    with pytest.raises(StaleError):
        actions.publish(actor=team.expert, version=draft, seen=reviewed)

    client, url = client_for(team.expert), team.url("code", draft.pk, "code_rollback")
    typed = {"name": "Rollback", "definition": "Mine.", "applies_to": "reply", "seen": stamp(book["code_rollback"])}
    refused = client.post(url, typed, format="multipart")
    assert "Theirs." in refused.text and "Mine." in refused.text
    assert codebook_of(draft)["code_rollback"].definition == "Theirs."
    client.post(url, typed | {"seen": refused.context["form"]["seen"].value()}, format="multipart")
    assert codebook_of(draft)["code_rollback"].definition == "Mine."


def test_a_draft_that_a_newer_version_overtook_must_be_reviewed(team, draft):
    actions.publish(actor=team.owner, version=actions.start_draft(actor=team.owner, start=actions.Start.CURRENT))
    with pytest.raises(RefusedError, match="published after this draft"):
        actions.publish(actor=team.expert, version=draft)
    assert actions.publish(actor=team.expert, version=draft, seen=draft_stamp(draft)).number == 3


def test_an_example_from_a_turn_goes_into_one_draft_and_goes_with_its_source(team, first, turn):
    drafts = {
        edits.add_example_from_turn(actor=team.expert, key="code_rollback", turn=turn, why="Why") for _ in range(2)
    }
    [draft] = drafts
    *built_in, example = codebook_of(draft)["code_rollback"].examples
    assert (len(built_in), example.conversation_id, example.turn) == (2, "chat-1", 2)
    assert "Try the same again" in example.text

    actions.publish(actor=team.expert, version=draft)
    actions.erase_examples(source=turn.conversation.source)
    assert [example.text for example in codebook_of(draft)["code_rollback"].examples] == [
        *(example.text for example in built_in),
        actions.ERASED,
    ]


@pytest.mark.parametrize("file_format", ["csv", "json", "qdc"])
def test_an_imported_file_downloads_as_it_came(team, file_format):
    client = client_for(team.expert)
    file = io.BytesIO(write_codebook(builtin_codebook(), file_format))
    draft = client.post(team.url("api:version-import"), {"file": file}, format="multipart").json()
    assert read_codebook(client.get(team.url("version-file", draft["id"], file_format)).content) == builtin_codebook()


def test_the_api_builds_and_publishes_a_taxonomy_whose_text_stays_text(team):
    client = client_for(team.expert)
    pk = client.post(team.url("api:taxonomy-list"), {"start": "empty"}).json()["id"]
    assert client.post(team.url("api:version-publish", pk)).status_code == 409
    key = client.post(team.url("api:code-new", pk), {"name": "<script>x"}).json()["key"]
    assert client.patch(team.url("api:code", pk, key), {"parent": "gone"}).status_code == 400
    [example] = client.post(team.url("api:code-example-add", pk, key), {"text": "one"}).json()["examples"]
    client.delete(team.url("api:code-example", pk, key, example["stamp"]))
    client.post(team.url("api:code-split", pk, key), {"names": ["P", "Q"]})
    client.post(team.url("api:code-shift", pk, "q"), {"by": -1})
    published = client.post(team.url("api:version-publish", pk), {"note": "First"}).json()

    assert published["number"] == 1
    assert [(code["key"], code["examples"]) for code in published["codes"]] == [("script_x", []), ("q", []), ("p", [])]
    for url in (team.url("version", pk), *(team.url("version-file", pk, kind) for kind in ("html", "svg"))):
        assert "&lt;script&gt;x" in client.get(url).text
