import hashlib
import zipfile

import pytest
from django.core.files.storage import default_storage

from corpus.models import Release, ReleasedConversation
from corpus.releases.actions import erase_source, start_archiving, start_release
from ingest.models import Source, Turn
from taxonomy.versions.actions import ensure_current_version, publish
from taxonomy.versions.edits import add_example_from_turn
from tests.corpus.builders_releases import Exported, add_chats, add_round, both
from workspace.jobs.workers import run_unclaimed_jobs

SHARINGS = ("public", "internal", "forbidden")


def labels_and_splits(exported):
    return {turn: (row["labels"], row["split"]) for turn, row in exported.turns.items()}


@pytest.fixture
def sources(team):
    """A conversation of each kind, whose text, quote, note and codebook example all hold the word `<kind>word`."""
    ensure_current_version(project=team.project)
    made, rows = {}, []
    for kind in SHARINGS:
        made[kind] = add_chats(team.project, {kind: [(f"Do {kind}word", "ok")]}, name=f"{kind}-file", sharing=kind)
        rows += both(kind, 1, "ambiguous_instruction", "", f"{kind}word", f"It says {kind}word")
        turn = Turn.objects.get(conversation__key=kind)
        draft = add_example_from_turn(actor=team.expert, key="ambiguous_instruction", turn=turn, why=f"See {kind}word")
    publish(actor=team.expert, version=draft)
    add_round(team.project, "pilot", rows)
    return made


def test_each_edition_holds_only_the_text_that_it_may(sources, tmp_path):
    internal, public = Exported(tmp_path / "internal"), Exported(tmp_path / "public", "--public")

    assert [bool(internal.holding(f"{kind}word")) for kind in SHARINGS] == [True, True, False]
    assert [bool(public.holding(f"{kind}word")) for kind in SHARINGS] == [True, False, False]
    assert "codebook/codebook.qdc" in internal.holding("internalword")
    assert not public.holding("internal-file")
    assert labels_and_splits(internal) == labels_and_splits(public)
    assert Release.objects.count() == 1
    for name in ("README.md", "croissant.json", "methods/report.html"):
        assert name in internal.holding("This is the internal edition") and name in public.holding(
            "This is the public edition"
        )
    row = internal.turns["forbidden", 1]
    assert (row["text_withheld"], row["text_sha256"]) == (
        "forbidden",
        hashlib.sha256(b"Do forbiddenword\nok").hexdigest(),
    )


def test_restricted_text_can_be_kept_in_the_internal_edition_alone(sources, tmp_path):
    assert Exported(tmp_path / "internal", "--restricted-text").holding("forbiddenword")
    assert not Exported(tmp_path / "public", "--restricted-text", "--public").holding("forbiddenword")


def test_turns_that_an_internal_export_added_are_internal(sources, tmp_path):
    Turn.objects.filter(conversation__key="public").update(added_by=sources["internal"])
    assert not Exported(tmp_path, "--public").holding("publicword")


def test_secrets_are_masked_wherever_they_are_quoted_and_offsets_hold(team, tmp_path):
    prompt = '😀 password = "tr0ub4dor" for ada@example.org, then retry'
    add_chats(team.project, {"a": [(prompt, "ok")]})
    rows = [
        ("a", 1, "Alice", "ambiguous_instruction", "", 'ub4dor" for', "They pasted tr0ub4dor"),
        ("a", 1, "Bob", "ambiguous_instruction", "", "then retry", "Ask ada@example.org"),
    ]
    add_round(team.project, "pilot", rows)

    exported = Exported(tmp_path / "masked")

    assert not exported.holding("ub4dor") and not exported.holding("ada@")
    row = exported.turns["a", 1]
    assert len(row["prompt"]) == len(prompt)
    assert sorted(row["prompt"][mark["start"] : mark["end"]] for mark in row["evidence"]) == [
        '******" for',
        "then retry",
    ]
    assert Exported(tmp_path / "raw", "--unmasked").turns["a", 1]["prompt"] == prompt
    assert not Exported(tmp_path / "public", "--unmasked", "--public").holding("ub4dor")


def test_withdrawal_erases_a_sources_words_from_what_is_stored_and_keeps_its_labels(team, sources):
    start_release(project=team.project, actor=team.owner, rounds=list(team.project.rounds.all()))
    run_unclaimed_jobs()

    def stored():
        return "".join(
            [
                *Release.objects.values_list("manifest_json", flat=True),
                *ReleasedConversation.objects.values_list("record_json", flat=True),
            ]
        )

    assert "internalword" in stored() and len(default_storage.listdir("releases")[1]) == 2
    assert erase_source(source=sources["internal"]) == 1
    assert erase_source(source=Source.objects.create(project=team.project, name="unused")) == 0

    assert "internalword" not in stored() and "publicword" in stored()
    assert not default_storage.listdir("releases")[1]
    release = Release.objects.get()
    assert release.withdrawn_at
    start_archiving(actor=team.expert, release=release)
    run_unclaimed_jobs()
    with release.archives.get(edition="internal").file.open() as file, zipfile.ZipFile(file) as archive:
        assert b"A source has been withdrawn" in archive.read("README.md")
        assert archive.read("tables/turn_codes.jsonl").count(b'"present"') == 3
        assert not [name for name in archive.namelist() if b"internalword" in archive.read(name)]
