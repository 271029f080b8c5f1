import pytest
from sklearn.metrics import cohen_kappa_score

from simulation.models import AuditedVerdict
from tests.simulation.builders_runs import COMPLAINT, make_runs
from tests.simulation.builders_tasks import wildbench
from tests.team import client_for


@pytest.fixture
def runs(team, endpoint):
    return make_runs(team, [wildbench(1), wildbench(2)], "weak", arm="both")


def new_audit(team, runs, name="Check", **options):
    asked = {"name": name, "runs": [run.pk for run in runs], "auditors": [team.expert.pk, team.annotator.pk]}
    return client_for(team.owner).post(team.url("api:judge-audit-list"), asked | options).json()["id"]


def test_the_judges_kappa_is_scikit_learns(team, runs):
    audit, client = new_audit(team, runs), client_for(team.annotator)
    items = list(AuditedVerdict.objects.all())
    mine = [item.success or item.position <= 3 for item in items]
    assert (len(items), mine != [item.success for item in items]) == (8, True)
    for item, success in zip(items, mine, strict=True):
        url = team.url("api:judge-audit-item", audit, item.position)
        assert client.put(url, {"met": [True, False], "is_acceptable": success}).status_code == 200

    def results():
        return client_for(team.owner).get(team.url("api:judge-audit-results", audit)).json()["with_judge"]

    assert results() == []
    client.post(team.url("api:judge-audit-finish", audit))
    [found] = results()
    expected = cohen_kappa_score([item.success for item in items], mine)
    assert found["success"]["cohen_kappa"]["value"] == pytest.approx(expected)
    assert (found["checklist"]["items"], found["checklist"]["observed"]) == (16, 0.75)
    assert client.put(url, {"met": [True, True], "is_acceptable": True}).status_code == 409
    assert client_for(team.owner).delete(team.url("api:judge-audit", audit)).status_code == 409


def test_an_auditor_sees_neither_the_arm_nor_the_verdict_until_they_finish(team, runs):
    audit, client = new_audit(team, runs), client_for(team.expert)
    item = AuditedVerdict.objects.filter(success=False, outcome__run__ince=True).first()
    for name in ("judge-audit-item", "api:judge-audit-item"):
        text = client.get(team.url(name, audit, item.position)).text
        assert "CHECKED-FIRST" in text
        assert not [word for word in ("InCE", "weak", "LACKING", COMPLAINT, "sim-") if word in text]
    guarded = [
        team.url("simulation-transcript", item.outcome_id),
        team.url("api:judge-audit-results", audit),
        team.url("api:simulation-file", runs[1].pk, "replies.jsonl"),
    ]
    assert [client.get(url).status_code for url in guarded] == [404, 409, 409]
    assert client.get(team.url("api:simulation-outcomes", runs[1].pk)).json()["results"] == []
    assert client_for(team.owner).get(guarded[0]).status_code == 200
    client.post(team.url("api:judge-audit-finish", audit))
    assert [client.get(url).status_code for url in guarded] == [200, 200, 200]


def test_the_draw_follows_its_seed(team, runs):
    def drawn(name, seed):
        return list(
            AuditedVerdict.objects.filter(audit=new_audit(team, runs, name, size=6, seed=seed)).values_list(
                "outcome", "turn"
            )
        )

    assert drawn("a", 1) == drawn("b", 1) != drawn("c", 2)
