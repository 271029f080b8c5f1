"""The manual's commands and examples, run as they stand in its pages."""

import json
import re
import shlex
from argparse import SUPPRESS
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.core.management import get_commands, load_command_class

from smellsort.codebook import read_codebook
from smellsort.readers import read_chats
from smellsort.sampling import draw
from smellsort.tables import xlsx_bytes
from smellsort_site.cli import COMMANDS
from tests.commands import smellsort
from tests.needs import ROOT
from tests.scripted_model import ScriptedModel
from tests.smellsort.ince.test_wrapper import BOTH, QUIET
from tests.team import make_member
from workspace.command import SmellsortCommand
from workspace.models import Project, Role
from workspace.tokens.actions import create_token

PAGES = {page.name: page.read_text(encoding="utf-8") for page in sorted((ROOT / "docs").glob("*.md"))}
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def blocks(page):
    """Each fenced block's language and text, with the output that the page shows after it."""
    found = FENCE.findall(PAGES[page])
    for (language, text), (next_language, output) in zip(found, [*found[1:], ("", "")], strict=True):
        yield language, text, output if next_language == "text" else None


def is_shown(output, printed):
    """In `output`, … stands for any text."""
    return output is None or re.fullmatch(".*".join(map(re.escape, re.split(r"\s*…\s*", output))), printed, re.DOTALL)


def run_command(line):
    command, _, file = line.partition(" > ")
    program, *arguments = shlex.split(command)
    outcome = smellsort(*arguments)
    assert (program, outcome.status) == ("smellsort", 0), outcome.stderr
    if file:
        Path(file).write_bytes(outcome.stdout.encode())
    return "" if file else outcome.stdout


def json_lines(*paths):
    return [json.loads(line) for path in paths for line in Path(path).read_bytes().splitlines()]


def test_the_tutorial_runs_a_study_whose_sessions_the_curl_example_lists(db, client):
    for language, text, output in blocks("tutorial.md"):
        if language == "csv":
            Path("labels.csv").write_text(text, encoding="utf-8")
        elif language == "sh" and text != "smellsort serve\n":
            printed = "".join(map(run_command, text.splitlines()))
            assert is_shown(output, printed), printed

    gold = json_lines(*Path("gold/data").glob("*.jsonl"))
    assert sorted(row["labels"] for row in gold) == [[]] * 7 + [["repetitive_response"]] * 7
    assert ("slug-function", 3) not in {(row["conversation_id"], row["turn"]) for row in gold}
    findings = {(row["conversation_id"], row["turn"], row["smell"]) for row in json_lines("findings.jsonl")}
    assert ("nightly-backup", 2, "repetitive_response") in findings
    learned = smellsort("detect", "chats.jsonl", "--trained", "mine.json").lines
    assert {row["smell"] for row in learned} == {"repetitive_response"}

    expert = make_member(Project.objects.get(name="demo"), "expert", Role.EXPERT)
    _, secret = create_token(user=expert.user, name="docs")
    [curl] = [text for language, text, _ in blocks("api.md") if language == "sh"]
    _, _, header, address = shlex.split(curl.replace("$TOKEN", secret))
    answer = client.get(address, headers=dict([header.split(": ")])).json()
    assert (len(answer["results"]), answer["previous"]) == (2, None)
    assert "cursor=" in answer["next"]


@pytest.fixture
def run_examples(capsys):
    """Runs a page's Python in one namespace, which it returns, and compares what it prints with the page."""

    def run(page):
        names = {"__name__": "example"}
        for language, text, output in blocks(page):
            if language == "python":
                exec(compile(text, page, "exec"), names)
                printed = capsys.readouterr().out
                assert is_shown(output, printed), printed
        return names

    return run


def test_examples_of_api(db, run_examples):
    run_command("smellsort demo")
    run_command("smellsort dump conversations --project demo > chats.jsonl")
    assert all(output for language, _, output in blocks("api.md") if language == "python")
    assert len(run_examples("api.md")["chats"]) == 51


def test_examples_of_detectors(run_examples):
    names = run_examples("detectors.md")
    messages = [{"role": "user", "content": "Fix it"}, {"role": "assistant", "content": "Done"}]
    Path("echo.jsonl").write_text(json.dumps({"messages": messages * 2}))
    [chat] = read_chats("echo.jsonl")
    [finding] = names["Echo"](names["DetectorOptions"]()).detect(chat.session()).findings
    assert (finding.turn, finding.earlier_turn, finding.quote) == (2, 1, "Done")


def test_examples_of_formats(run_examples):
    known = run_examples("formats.md")["FORMAT"]
    record = {"ticket": "T-1", "exchange": [{"by": "user", "said": "Why?"}, {"by": "assistant", "said": "Because."}]}
    assert known.recognises(record)
    [chat] = known.convert(record)
    assert (chat.id, chat.turns[0].prompt, chat.turns[0].reply) == ("T-1", "Why?", "Because.")


def test_examples_of_models(run_examples, monkeypatch):
    with ScriptedModel({"name": "Rust"}) as server:
        server.make_default(monkeypatch)
        assert run_examples("models.md")["answer"].name == "Rust"


def test_examples_of_sampling(run_examples):
    frame = [f"chat-{number}:1-2" for number in range(50)]
    assert run_examples("sampling.md")["draw"](frame, 5, 7) == draw(frame, 5, 7)


def test_examples_of_simulation(run_examples, monkeypatch):
    ban = {"quote": "Never use pandas", "text": "No pandas", "kind": "must_not", "priority": "high"}
    answers = QUIET | {None: "import csv"}
    answers[BOTH] = QUIET[BOTH] | {"statements": [ban | {"lasting": True, "replaces": []}]}
    with ScriptedModel(lambda request: answers[request.schema]) as server:
        server.make_default(monkeypatch)
        chat = run_examples("simulation.md")["chat"]
    assert [constraint.text for constraint in chat.pool.active] == ["No pandas"]
    assert len(chat.messages) == 2


def test_examples_of_statistics(run_examples):
    assert run_examples("statistics.md")["report"].overall.cohen_kappa.value == pytest.approx(0.4)
    assert Path("forest.pdf").read_bytes().startswith(b"%PDF")


def test_examples_of_taxonomies(run_examples):
    asked, table = (text for language, text, _ in blocks("taxonomies.md") if language == "csv")
    assert [question.choice for question in read_codebook(asked.encode()).questions] == ["one", "scale"]
    headers, *rows = (line.split(",") for line in table.splitlines())
    Path("codes.xlsx").write_bytes(xlsx_bytes({"Codes": (headers, rows)}))
    run_examples("taxonomies.md")
    book = read_codebook(Path("codes.qdc").read_bytes(), "codes.qdc")
    assert [code.name for code in book.labels] == ["Forgets a rule", "Loops"]


def test_every_page_with_python_has_a_test():
    with_python = {page.removesuffix(".md") for page, text in PAGES.items() if "```python" in text}
    assert with_python == {name.split("_of_")[1] for name in globals() if name.startswith("test_examples_of_")}


def test_the_reference_has_each_command_with_its_flags_and_no_others():
    _, *parts = re.split(r"^## `(\w+)`$", PAGES["commands.md"], flags=re.MULTILINE)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    apps = {name: app for name, app in get_commands().items() if (ROOT / app).is_dir()}
    commands = {name: load_command_class(app, name) for name, app in apps.items()}
    ours = {name: command for name, command in commands.items() if isinstance(command, SmellsortCommand)}
    assert set(sections) == set(ours) == set(COMMANDS)
    for name, command in ours.items():
        actions = command.create_parser("smellsort", name)._actions
        flags = {flag for action in actions if action.help != SUPPRESS for flag in action.option_strings}
        assert set(re.findall(r"(?<=[`\[ ])--[a-z][a-z-]*", sections[name])) == flags - {"-h", "--help"}, name


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", FENCE.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def broken_links(page):
    text = FENCE.sub("", page.read_text(encoding="utf-8"))
    for link in re.findall(r'(?:\]\(|(?:src|srcset|href)=")([^)"\s]+)', text):
        parts = urlsplit(link)
        target = page.parent / parts.path if parts.path else page
        if not parts.scheme and not (target.exists() and (not parts.fragment or parts.fragment in anchors(target))):
            yield f"{page.name}: {link}"


def test_every_relative_link_leads_to_a_file_and_its_heading():
    pages = [ROOT / "README.md", *(ROOT / "docs" / name for name in PAGES)]
    assert [link for page in pages for link in broken_links(page)] == []
