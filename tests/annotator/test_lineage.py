import pytest

from annotator.adjudication.actions import open_adjudication
from annotator.agreement.figures import Basis, RoundAgreement
from annotator.labels.blindness import OPERATOR
from annotator.models import Round
from annotator.rounds.actions import create_round
from smellsort.errors import InputError
from tests.annotator.builders_rounds import make_round, marked, rate_all
from tests.taxonomy.builders_versions import revise_builtin
from tests.team import client_for, make_member


def keys(codes):
    return [code["key"] for code in codes]


def test_labels_of_a_split_code_are_listed_until_a_later_round_has_looked(team):
    round = make_round(team, sessions=1, raters=[team.annotator], raters_per_session=1)
    rate_all(
        team.annotator, round, marked(1, "incomplete_instruction"), marked(3, "repetitive_response", earlier_turn=2)
    )
    version = revise_builtin(team)
    client = client_for(team.expert)

    lineage = client.get(team.url("api:lineage", round.pk)).json()
    fates = {fate["code"]["key"]: (fate["turns"], keys(fate["certain"])) for fate in lineage["fates"]}
    assert fates["incomplete_instruction"] == (1, ["ambiguous_instruction"])
    assert keys(lineage["not_assessed"]) == ["invented_api"]
    assert [(each["turn"], keys(each["candidates"])) for each in lineage["reviews"]] == [
        (3, ["same_code", "same_advice"])
    ]
    asked = ["same_code", "same_advice", "invented_api"]
    top_up = client.get(team.url("lineage")).context["top_up"]
    assert client.get(f"{team.url('round-create')}?{top_up}").context["form"]["code_keys"].value() == asked

    options = {"version": version, "earlier_round": round, "code_keys": asked, "raters_per_session": 1}
    rate_all(
        team.annotator,
        create_round(project=team.project, actor=team.expert, name="Top-up", raters=[team.annotator], **options),
    )
    assert client.get(team.url("api:lineage", round.pk)).json()["reviews"] == []


def test_a_round_is_taken_over_on_a_newer_version_from_the_form(team):
    pilot, client = make_round(team), client_for(team.expert)
    raters = [team.annotator, team.second_annotator]
    for rater in raters:
        rate_all(rater, pilot, marked(1, "incomplete_instruction"), marked(3, "repetitive_response"))
    open_adjudication(actor=team.expert, round=pilot)
    version, newcomer = revise_builtin(team), make_member(team.project, "newcomer")
    form = client.get(f"{team.url('round-create')}?earlier_round={pilot.pk}").context["form"]
    fields = {each.name: each.value() for each in form if each.value() is not None}
    raters.append(newcomer)

    changed = {"name": "Again", "raters": [rater.pk for rater in raters], "raters_per_session": ""}
    client.post(team.url("round-create"), fields | changed, format="multipart")

    again = Round.objects.get(name="Again")
    assert (again.version, set(again.items.values_list("session"))) == (
        version,
        set(pilot.items.values_list("session")),
    )
    with pytest.raises(InputError, match="does not ask about repetitive_response"):
        rate_all(newcomer, again, marked(3, "repetitive_response"))
    for rater in raters:
        rate_all(rater, again, marked(1, "ambiguous_instruction"), marked(3, "same_code"))
    pooled = RoundAgreement([pilot, again], OPERATOR)
    compared = {key: row.items for key, row in pooled.report.labels.items()}
    [discussed] = pooled.apart
    # The pilot counts for the merged code and not for the split one, and only the newcomer is independent now.
    assert (compared["ambiguous_instruction"], compared["same_code"]) == (6, 0)
    assert (discussed.basis, discussed.report.labels["same_code"].agreed) == (Basis.DISCUSSED, 2)


def test_an_expert_who_still_rates_sees_nothing_of_the_round(team):
    round = make_round(team, sessions=1, raters=[team.annotator, team.expert])
    rate_all(team.annotator, round, marked(3, "repetitive_response", earlier_turn=2))
    revise_builtin(team)

    assert client_for(team.expert).get(team.url("api:lineage", round.pk)).status_code == 404
    assert "Repetitive" not in client_for(team.expert).get(team.url("lineage")).text
    assert "Repetitive" in client_for(team.owner).get(team.url("lineage")).text
