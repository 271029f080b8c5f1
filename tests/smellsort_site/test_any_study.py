"""Repeats a study from its own workbooks, whose ids repeat across the files and whose rounds have gaps."""

import io
import random

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser import inspect
from tests.commands import smellsort

CATEGORIES = ["Ask", "Explain", "Fix", "Thank"]
CODEBOOK = "Category,Code,Choice\n" + "".join(f"Role,{name},one\n" for name in CATEGORIES)
TYPES = ["commit", "issue"]


@pytest.fixture
def study(tmp_path):
    """All rows. The workbooks spell one category in their own way."""
    chance, frames = random.Random(5), []
    for kind in TYPES:
        rows = [
            [chat, round_id, chance.choice(CATEGORIES), f"Prompt {round_id} of {kind} {chat}", "An answer.", kind]
            for chat in range(1, 13)
            for round_id in [0, *sorted(chance.sample(range(1, 9), chance.randrange(5)))]
        ]
        chance.shuffle(rows)
        frames.append(pd.DataFrame(rows, columns=["chat_id", "round_id", "Category", "prompt", "answer", "type"]))
        frames[-1].replace({"Thank": "Gratitude"}).to_excel(tmp_path / f"{kind}.xlsx", index=False)
    (tmp_path / "codes.csv").write_text(CODEBOOK)
    (tmp_path / "map.csv").write_text("from,to\nGratitude,thank")
    return pd.concat(frames).sort_values(["type", "chat_id", "round_id"]).reset_index(drop=True)


def by_type(study):
    return pd.crosstab(study["Category"], study["type"]).to_numpy().tolist()


def transitions(study):
    following = study.groupby(["type", "chat_id"])["Category"].shift(-1)
    return pd.crosstab(study["Category"], following).to_numpy().tolist()


def run(command, *arguments):
    outcome = smellsort(command, *arguments, "--project", "study")
    assert outcome.status == 0, outcome.stderr
    return outcome


@pytest.mark.parametrize("way", ["plainly", "with joined ids", "with named sources", "in one import"])
def test_by_commands_alone(db, tmp_path, study, way):
    books = [tmp_path / f"{kind}.xlsx" for kind in TYPES]
    ids = ["--column", "conversation_id=type", "--column", "conversation_id=chat_id"] * (way == "with joined ids")
    run("taxonomy", tmp_path / "codes.csv")
    for paths in [books] if way == "in one import" else [[book] for book in books]:
        run("import", *paths, "--keep", "type", *ids)
    assert run("split", "--method", "whole", "--json").json["sessions"] == 24
    for book in books:
        flags = ["--source", book.name, "--source-turns", "--column", "prompt="] * (way == "with named sources")
        run("labels", book, "--round", "R", "--annotator", "Authors", "--map", tmp_path / "map.csv", *ids, *flags)

    first = run("crosstab", "--round", "R", "--rows", "role", "--columns", "metadata:type", "--json").json
    second = run("crosstab", "--round", "R", "--rows", "code", "--columns", "next-code", "--json").json
    assert (first["rows"], first["columns"]) == (["ask", "explain", "fix", "thank"], TYPES)
    assert (first["counts"], second["counts"]) == (by_type(study), transitions(study))
    flat = pd.read_json(io.StringIO(run("dump", "labels").stdout), lines=True).explode("labels", ignore_index=True)
    assert pd.crosstab(flat["labels"], flat["metadata:type"]).to_numpy().tolist() == by_type(study)


def shown_counts(page):
    rows = page.locator(".heat tbody tr").all()
    return [[int(text.split()[0]) for text in row.locator("td").all_inner_texts()[:-1]] for row in rows]


@pytest.mark.slow
def test_in_the_browser(team, browser, tmp_path, study):
    page = browser.page(team.owner, team.url("taxonomy-list"))
    page.get_by_label("Codebook file").set_input_files(tmp_path / "codes.csv")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Exactly one of its codes applies")).to_be_visible()
    page.get_by_role("link", name="Review and publish").click()
    page.get_by_role("button", name="Publish").click()
    expect(page.get_by_text("is published")).to_be_visible()

    for kind in TYPES:
        page.goto(browser.url + team.url("source-upload"))
        page.get_by_label("Files").set_input_files(tmp_path / f"{kind}.xlsx")
        page.get_by_role("button", name="Upload and preview").click()
        page.get_by_label(f"type ({kind})").check()
        inspect(page, "source-preview-metadata")
        page.get_by_role("button", name="Import", exact=True).click()
        expect(page.locator(".stats")).to_contain_text("Imported12")
    page.get_by_role("link", name="Sessions", exact=True).click()
    page.get_by_role("button", name="Keep conversations whole").click()
    page.locator("dialog").get_by_role("button", name="Keep conversations whole").click()
    expect(page.locator(".stats")).to_contain_text("Coding sessions24")

    for kind in TYPES:
        page.goto(browser.url + team.url("label-import"))
        page.get_by_label("Round").fill("R")
        page.get_by_label("Rater", exact=True).fill("Authors")
        page.get_by_label("File", exact=True).set_input_files(tmp_path / f"{kind}.xlsx")
        page.get_by_label("Gratitude").select_option("thank")
        expect(page.locator("#preview .stats")).to_contain_text(f"to store{(study['type'] == kind).sum()}")
        inspect(page, "label-import-mapping")
        page.get_by_role("button", name="Import labels").click()
        expect(page.get_by_role("heading", name="Imported into")).to_be_visible()

    page.get_by_role("link", name="Prevalence").click()
    page.get_by_label("Group by").select_option("metadata:type")
    page.get_by_role("button", name="Show").click()
    expect(page.get_by_role("columnheader", name="commit").first).to_be_visible()
    inspect(page, "prevalence-metadata")
    page.get_by_role("link", name="Cross-table").click()
    expect(page.locator("#counts")).to_contain_text("next turn")
    assert shown_counts(page) == transitions(study)
    inspect(page, "crosstab")
    page.get_by_label("Columns").select_option("metadata:type")
    page.get_by_role("button", name="Show").click()
    expect(page.locator("#counts")).to_contain_text("type")
    assert shown_counts(page) == by_type(study)
    page.locator(".heat tbody a").first.click()
    expect(page.locator(".list > li")).to_have_count(by_type(study)[0][0])
    expect(page.locator(".list")).not_to_contain_text("issue")
    inspect(page, "crosstab-cell")

    page.get_by_role("link", name="Conversations", exact=True).click()
    with page.expect_navigation():
        page.get_by_label("type").select_option("type=issue")
    with page.expect_navigation():
        page.get_by_label("Code", exact=True).select_option("fix")
    with_fix = study[(study["type"] == "issue") & (study["Category"] == "Fix")]["chat_id"].nunique()
    expect(page.get_by_text(f"{with_fix} of 24 match")).to_be_visible()
    inspect(page, "conversation-list-filters")
