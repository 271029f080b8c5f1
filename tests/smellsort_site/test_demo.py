from collections import Counter

from annotator.adjudication.queue import queue
from annotator.agreement.figures import RoundAgreement
from annotator.labels.blindness import OPERATOR
from annotator.models import Mark
from corpus.releases.queries import releases
from detectors.runs.leads import draw_targeted_sample
from simulation.models import Outcome, VerdictAnswer
from smellsort.codebook import builtin_codebook
from smellsort.errors import SmellsortError
from smellsort.evidence import quotables
from smellsort.readers import read_chats
from smellsort_site.demo import study
from smellsort_site.demo.chats import demo_chats
from smellsort_site.overview.work import waiting_work
from taxonomy.versions.queries import codebook_of, current_version
from tests.commands import smellsort
from tests.demo_log import plain_chats, write_openai_messages
from tests.team import client_for, make_member
from workspace.models import Project, Role
from workspace.web.navigation import project_url

DEMO = ("--project", "demo")
SMELLS = {code.key: code for code in builtin_codebook().labels}


def test_every_smell_is_in_the_chats_several_times_with_real_evidence():
    chats = demo_chats()
    counts = Counter(mark.code for chat in chats for mark in chat.marks if mark.stands)
    assert min(counts[key] for key in SMELLS) >= 4
    assert sum(len(turns) > 1 for chat in chats for turns in chat.sessions) >= 24
    for chat, mark in [(each, given) for each in chats for given in each.marks]:
        code, session = SMELLS[mark.code], next(turns for turns in chat.sessions if mark.turn in turns)
        texts = quotables(chat.conversation.turns[mark.turn - 1])
        assert any(
            mark.quote in each.text for each in texts if (each.side == "prompt") == (code.applies_to == "prompt")
        )
        assert (mark.earlier_turn in session[: session.index(mark.turn)]) == code.needs_earlier_turn
        assert bool(mark.only_by) == bool(mark.verdict)


def test_the_chats_are_written_as_a_file_that_reads_back(tmp_path):
    write_openai_messages(tmp_path / "chats.jsonl")
    written = [(chat.conversation.id, chat.conversation.turns) for chat in plain_chats()]
    assert [(chat.id, chat.turns) for chat in read_chats(tmp_path / "chats.jsonl")] == written


def test_a_project_of_the_same_name_is_left_alone(db):
    Project.objects.create(name="demo", slug="demo", description="Ours")
    assert "left as it is" in smellsort("demo").stdout
    assert list(Project.objects.values_list("description", "conversations")) == [("Ours", None)]


def test_the_demo_recovers_from_a_crash_and_is_a_finished_study_with_work_for_a_later_owner(db, monkeypatch):
    def crash(*_):
        raise SmellsortError("Cut short.")

    with monkeypatch.context() as patch:
        patch.setattr(study, "_release", crash)
        assert smellsort("demo").status == 1
    assert smellsort("demo").stdout.startswith("Added")
    project = Project.objects.get()
    assert smellsort("demo").status == 0
    assert Project.objects.get() == project

    assert (project.sources.get(is_simulated=False).duplicates, project.rounds.count()) == (0, 4)
    assert not project.members.filter(user__isnull=False).exists()
    assert set(project.members.values_list("kind", flat=True)) == {"model"}
    assert current_version(project).number == 2
    assert set(codebook_of(current_version(project)).codes) > set(builtin_codebook().codes)
    assert project.detector_runs.get().findings.exists()
    assert project.evaluations.get().finished_at
    round = project.rounds.get(name="Blind labelling")
    assert 0.6 < RoundAgreement([round], OPERATOR).report.overall.alpha.value < 0.9
    assert releases(project).get().manifest["counts"]["unresolved"] == len(list(queue(round, OPERATOR))) == 2

    owner = make_member(project, "latecomer", Role.OWNER)
    assert {work.kind for work in waiting_work(owner)} == {"Labelling", "Card sort"}
    assert "model-written" in client_for(owner).get(project_url("overview", project)).text


def test_the_demo_has_something_for_each_part_and_its_buttons_work(db):
    project = study.add_demo()
    round = project.rounds.get(name="Blind labelling")

    assert RoundAgreement([round], OPERATOR).questions["kind_of_software"].items == 24
    assert Mark.objects.filter(rating__assignment__item__round=round, quote_side="step").exists()
    table = smellsort(
        "crosstab", *DEMO, "--round", round.name, "--rows", "code", "--columns", "metadata:team", "--json"
    )
    assert set(table.json["columns"]) == {"data", "web"}
    solved = {run.label: run.outcomes.filter(state="solved").count() for run in project.simulation_runs.all()}
    assert solved == {"scripted-heron": 5, "scripted-wren": 4, "scripted-wren + InCE": 4}
    assert not any(each.counts["ince_steps_skipped"] for each in Outcome.objects.all())
    assert VerdictAnswer.objects.count() > 40

    assert not project.evaluations.get().mistakes.filter(code__in=["web", "data"]).exists()
    assert smellsort("train", *DEMO).status == 0
    assert draw_targeted_sample(actor=None, run=project.detector_runs.get(), name="Leads", size=5).size > 0
    owner = make_member(project, "latecomer", Role.OWNER)
    assert "its figures mean nothing" in client_for(owner).get(project_url("simulation-list", project)).text
    audit = project_url("judge-audit", project, project.judge_audits.get().pk)
    assert "Models are among these auditors" in client_for(owner).get(audit).text
