from django.apps import apps
from django.db import connection

from smellsort_site.demo.study import add_demo
from tests.annotator.builders_rounds import make_round, marked, rate_all
from tests.team import client_for, make_team
from workspace.jobs.workers import run_unclaimed_jobs


def row_counts():
    kept = ("sessions", "workspace.Worker")
    return {m._meta.label: m.objects.count() for m in apps.get_models() if not m._meta.label.startswith(kept)}


def test_deleting_a_project_removes_all_of_it_and_nothing_else(transactional_db, settings):
    team = make_team()
    rate_all(team.annotator, make_round(team), marked(2, "code_rollback"))
    before, tables = row_counts(), connection.introspection.table_names()
    demo = add_demo()
    run_unclaimed_jobs()
    client, url = client_for(demo.members.get(user=team.owner.user)), f"/api/v1/projects/{demo.slug}/deletion/"
    counts = client.get(url).data["counts"]
    assert counts["ratings"] == row_counts()["annotator.Rating"] - before["annotator.Rating"] > 0
    assert [client.post(url, {"name": name}).status_code for name in ("study", demo.name)] == [400, 204]
    assert (row_counts(), connection.introspection.table_names()) == (before, tables)
    assert not any(path.is_file() for path in settings.MEDIA_ROOT.rglob("*"))
