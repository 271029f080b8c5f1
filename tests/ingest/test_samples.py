import pytest
from django.utils import timezone

from ingest.explore.funnel_counts import funnel
from ingest.models import Sample, Session
from ingest.samples.actions import draw_sample
from ingest.samples.queries import next_draw
from ingest.sessions.store import session_for
from smellsort.sampling import draw
from tests.commands import smellsort
from tests.ingest.builders_sources import chat, make_source, whole_sessions
from tests.team import client_for

CHATS = [chat(f"c{n}", *"abcd", model="rare" if n < 4 else "common") for n in range(40)] + [chat("single", *"ab")]
FRAME = [f"c{n}:1-2" for n in range(40)]


@pytest.fixture
def project(team):
    make_source(team.project, CHATS)
    whole_sessions(team.project)
    return team.project


def sample(name, *options, project="study"):
    return smellsort("sample", "--project", project, "--name", name, "--json", *options)


def test_the_same_data_and_seed_give_the_same_draw_in_any_project(team, project):
    make_source(team.outsider.project, CHATS[::-1])
    whole_sessions(team.outsider.project)
    expected = {"frame": 40, "size": 37, "seed": 7, "sessions": draw(FRAME, 37, 7)}
    assert sample("one", "--seed", 7).json == sample("two", "--seed", 7, project="elsewhere").json == expected


def test_simulated_chats_are_drawn_only_when_asked_for(project):
    make_source(project, [chat("run", *"abcd")], is_simulated=True)
    whole_sessions(project)
    assert sample("real").json["frame"] == {step.key: step.count for step in funnel(project)}["multi_turn"] == 40
    assert sample("runs", "--simulated").json["sessions"] == ["run:1-2"]


def test_a_sample_never_changes(project):
    first = sample("s", "--size", 5)
    assert sample("s", "--size", 5).json == first.json
    other = sample("s", "--size", 5, "--seed", 2)
    assert (other.status, Sample.objects.count()) == (1, 1)
    assert "never changes" in other.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--size", 41], "frame of 40"),
        (["--size", 0], "at least 1"),
        (["--seed", 10**30], "seed must"),
        (["--margin", 0], "margin must"),
        (["--confidence", 0.95], "not 0.95%"),
        (["--model", "none"], "nothing to draw from"),
        (["--leave-out", "none"], "no sample named"),
    ],
)
def test_refusals_name_the_cause(project, options, cause):
    outcome = sample("s", *options)
    assert (outcome.status, Sample.objects.count()) == (1, 0)
    assert cause in outcome.stderr


def test_strata_carry_their_chance_of_inclusion(team, project):
    body = {"name": "s", "size": 6, "stratify_by": "model", "equal_strata": True}
    made = client_for(team.expert).post(team.url("api:sample-list"), body).data
    assert made["strata"] == [{"name": "common", "frame": 36, "size": 3}, {"name": "rare", "frame": 4, "size": 3}]
    drawn = Sample.objects.get()
    assert set(drawn.draws.values_list("stratum", "inclusion_probability")) == {("common", 3 / 36), ("rare", 3 / 4)}
    last = next_draw(drawn, stratum="rare")
    assert last.conversation.model == "rare"
    assert next_draw(drawn, stratum="rare", taken=[last.pk]) is None


def test_replacements_continue_the_draw_in_the_frame_as_it_was(project):
    drawn = draw_sample(project=project, actor=None, name="s", size=5)
    make_source(project, [chat(f"later{n}", *"abcd") for n in range(40)])
    whole_sessions(project)
    sixth = next_draw(drawn)
    assert [sixth.key, next_draw(drawn, taken={sixth.pk}).key] == draw(FRAME, 7, 1)[5:]


def test_a_session_that_lost_its_later_turns_to_a_withdrawal_is_not_drawn(team):
    make_source(team.project, [chat(key, *"abcd") for key in ("one", "two", "grown")])
    later = make_source(team.project, [chat("grown", *"abcdef")], name="later export")
    whole_sessions(team.project)
    before = draw_sample(project=team.project, actor=None, name="before", size=1, seed=3)
    whole = list(Session.objects.filter(turn_count=2).values_list("pk", flat=True))
    assert next_draw(before, taken=whole).key == "grown:1-3"
    team.project.sources.filter(pk=later.pk).update(withdrawn_at=timezone.now())
    assert next_draw(before, taken=whole) is None
    assert sorted(sample("after").json["sessions"]) == ["one:1-2", "two:1-2"]


def test_an_earlier_sample_stays_out_after_a_new_split(project):
    first = sample("first", "--size", 10).json["sessions"]
    old = Session.objects.get(key=first[0])
    Session.objects.filter(pk=old.pk).update(is_current=False)
    Session.objects.filter(pk=session_for(conversation=old.conversation, turn_numbers=[1]).pk).update(is_current=True)
    second = sample("second", "--leave-out", "first", "--min-turns", 1, "--size", 31).json
    assert set(second["sessions"]) == {*FRAME, "single:1"} - set(first)
