import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ingest.explore import census, listing, views
from ingest.explore.filters import Filters, filtered_conversations
from ingest.explore.funnel_counts import funnel
from ingest.explore.index import index_of
from ingest.models import Split
from ingest.samples.actions import draw_sample
from ingest.sources.actions import store_conversations
from tests.commands import smellsort
from tests.ingest.builders_sources import chat, make_source, whole_sessions
from tests.team import client_for
from workspace.jobs.workers import run_unclaimed_jobs

CHATS = [
    chat("pandas", "Why does pd.read_csv fail?", "Pass sep.", "Ошибка осталась", "Check it.", model="a"),
    chat("words", "I read a csv in C", "<b>Fine</b> OR NOT", model="a", language="English"),
    chat("dom", "document.getElementById in C++?", "Use x => x.", model="b"),
    chat("chinese", "请帮我修复这个函数的错误", "好的", model="b", language="Chinese"),
    chat("apart", "数学函", "filler " * 17_000 + "late phrase"),
]


@pytest.fixture
def source(team):
    source = make_source(team.project, CHATS)
    make_source(team.outsider.project, [chat("other", "read_csv", "函数")])
    run_unclaimed_jobs()
    return source


def found(project, **filters):
    return sorted(filtered_conversations(project, Filters(**filters)).values_list("key", flat=True))


def test_search_copes_with_identifiers_punctuation_and_chinese(team, source):
    expected = {
        "read_csv": ["pandas"],
        "pd.read_csv(": ["pandas"],
        "CSV read": ["pandas", "words"],
        '"read a csv"': ["words"],
        "getelementbyid": ["dom"],
        "element": ["dom"],
        "getEl*": ["dom"],
        "getEl": [],
        "c++": ["dom"],
        "c": ["words"],
        "=>": ["dom"],
        "函数": ["chinese"],
        "ОШИБКА sep": ["pandas"],
        '"late phrase"': ["apart"],
        "OR NOT": ["words"],
        "\" NEAR( body:x ' & | ! \\ % ^ ² ①": [],
        "%": [],
    }
    assert {query: found(team.project, query=query) for query in expected} == expected


def test_filters_combine(team, source):
    whole_sessions(team.project, ["C++"])
    team.project.sessions.filter(conversation__key="words").update(programming_languages=["Shell", "C"])
    assert found(team.project, model="a", min_turns=2) == ["pandas"]
    assert found(team.project, model="a", max_turns=1, source=source.pk) == ["words"]
    assert found(team.project, language="Chinese") == ["chinese"]
    assert found(team.project, programming_language="C", query="csv") == ["words"]
    assert census.census_of(team.project).count(Filters(model="a", max_turns=1)) == 1


def test_new_turns_become_searchable(team, source):
    store_conversations(source=source, conversations=[chat("chinese", CHATS[3].turns[0].prompt, "好的", "wombat", "")])
    assert census.census_of(team.project).share_indexed < 1
    run_unclaimed_jobs()
    assert found(team.project, query="wombat 函数") == found(team.project, query="函数") == ["chinese"]
    assert census.census_of(team.project).share_indexed == 1


def test_a_missing_index_is_rebuilt_and_the_page_says_so(team, source):
    index_of(team.project).drop()
    client = client_for(team.expert)
    assert "does not cover every conversation" in client.get(team.url("conversation-list"), {"query": "fine"}).text
    assert client.get(team.url("api:conversation-list"), {"query": "fine"}).status_code == 409
    run_unclaimed_jobs()
    assert "&lt;b&gt;<mark>Fine</mark>" in client.get(team.url("conversation-list"), {"query": "fine"}).text
    assert [row["key"] for row in client.get(team.url("api:conversation-list"), {"query": "fine"}).data["results"]] == [
        "words"
    ]


@pytest.mark.parametrize(("more", "wider"), [({}, 20), ({"max_turns": 1}, 20), ({"max_turns": 1}, 0)])
def test_a_search_pages_both_ways(team, monkeypatch, more, wider):
    monkeypatch.setattr(listing, "_WIDER", wider)
    monkeypatch.setattr(views, "PAGE_SIZE", 2)
    make_source(team.project, [chat(str(n), "odd" if n % 2 else "even", "") for n in range(10)])
    run_unclaimed_jobs()

    def page(**place):
        return (
            client_for(team.expert)
            .get(team.url("conversation-list"), {"query": "odd", **more, **place})
            .context["page"]
        )

    second = page(after=page().after)
    pages = [second, page(after=second.after), page(before=second.before)]
    assert [[row.key for row in one.rows] for one in pages] == [["5", "7"], ["9"], ["1", "3"]]


def test_the_funnel_adds_up(team):
    chats = [chat("long", *"abcd"), chat("short", *"ab"), chat("short", *"ab")]
    source = make_source(team.project, chats, skipped=4)
    whole_sessions(team.project)
    store_conversations(source=source, conversations=[chat("poem", *"xy"), chat("new", *"xz")])
    for row in team.project.conversations.exclude(key="new"):
        Split.objects.create(conversation=row, project=team.project, needs_review=False, confidence=1, turn_count=1)
    draw_sample(project=team.project, actor=None, name="s")
    counts = {"records": 9, "skipped": 4, "duplicates": 1, "conversations": 4, "unsplit": 1, "not_coding": 1}
    counts |= {"coding": 2, "sessions": 2, "single_turn": 1, "multi_turn": 1, "sampled": 1}
    assert {step.key: step.count for step in funnel(team.project)}.items() >= counts.items()
    assert [line["id"] for line in smellsort("dump", "sessions", "--project", "study").lines] == ["long:1-2", "short:1"]


def test_a_kept_census_ends_when_the_chats_change(team, source, monkeypatch, django_assert_max_num_queries):
    monkeypatch.setattr(census, "KEEP_FROM_CONVERSATIONS", 1)
    assert census.census_of(team.project).conversations == 5
    with django_assert_max_num_queries(3):
        assert census.census_of(team.project).conversations == 5
    make_source(team.project, [chat("more", "a", "b")])
    assert census.census_of(team.project).conversations == 6


def test_query_counts_do_not_grow_with_the_data(team, source):
    client = client_for(team.owner)

    def queries():
        whole_sessions(team.project)
        name = str(team.project.samples.count())
        sample = draw_sample(project=team.project, actor=None, name=name)
        urls = [team.url(name) for name in ("source-list", "conversation-list", "sample-list", "api:source-list")]
        urls += [team.url("conversation-list") + "?query=csv", team.url("sample", sample.pk)]
        with CaptureQueriesContext(connection) as captured:
            assert {client.get(url).status_code for url in urls} == {200}
        return len(captured)

    few = queries()
    for name in "xy":
        make_source(team.project, [chat(f"{name}{n}", "csv", *"bcd") for n in range(10)], name)
    run_unclaimed_jobs()
    assert queries() == few
