import pytest
from sklearn.metrics import adjusted_rand_score, cohen_kappa_score

from taxonomy.decks.actions import NewCard, add_cards
from taxonomy.versions.actions import ensure_current_version
from tests.annotator.builders_rounds import make_sessions
from tests.commands import smellsort
from tests.taxonomy.builders_sorts import FIRST, SECOND, hand_in, make_iteration, sorted_iteration
from tests.team import client_for
from workspace.models import Member
from workspace.projects.actions import rater_named


def results(team, iteration, **query):
    return client_for(team.expert).get(team.url("api:sort-results", iteration.pk), query).json()


def test_the_command_gives_the_pages_figures_from_the_exported_file(team, tmp_path):
    iteration = sorted_iteration(team)
    file = tmp_path / "sorts.csv"
    file.write_bytes(client_for(team.expert).get(team.url("sort-file", iteration.pk, "sorts", "csv")).content)
    on_page, printed = results(team, iteration), smellsort("cardsort", file, "--json").json
    assert printed.pop("skipped") == printed.pop("warnings") == []
    assert printed.items() <= on_page.items()
    differing = adjusted_rand_score(list("aaabbb"), list("aabbbb"))
    assert printed["pair_kappa"]["value"] == pytest.approx((1 + 2 * differing) / 3)


def test_a_models_sort_stays_out_of_the_peoples_figure(team):
    iteration = sorted_iteration(team)
    before = results(team, iteration)
    hand_in(iteration, rater_named(project=team.project, name="a model", kind=Member.Kind.MODEL), SECOND)
    assert results(team, iteration) | {"models_against_people": []} == before


def test_a_closed_sort_also_gets_kappa_on_its_codes(team):
    iteration = make_iteration(team, kind="closed", version=ensure_current_version(project=team.project))
    hand_in(iteration, team.annotator, {"code_rollback": [1, 2, 3], "signature_mismatch": [4, 5, 6]})
    hand_in(iteration, team.expert, {"code_rollback": [4, 5, 6], "signature_mismatch": [1, 2, 3]})
    found = results(team, iteration)
    assert found["pair_kappa"]["value"] == 1
    assert found["kappa_on_codes"]["value"] == pytest.approx(cohen_kappa_score(list("aaabbb"), list("bbbaaa")))


def test_saturation_follows_the_order_of_coding_and_counts_sessions_without_cards(team):
    first, quiet, last = make_sessions(team.project, 3)
    iteration = make_iteration(team, 0)
    cards = [NewCard(f"note {number}", session=last if number < 4 else first) for number in range(1, 7)]
    add_cards(actor=team.expert, deck=iteration.deck, cards=cards, coded_sessions=[first, quiet, last])
    hand_in(iteration, team.expert, FIRST)
    assert results(team, iteration)["saturation"] == [1, 1, 2]


@pytest.mark.parametrize("name", ["heat-map", "dendrogram", "saturation"])
def test_figures_download_as_pdf(team, name):
    response = client_for(team.expert).get(team.url("sort-file", sorted_iteration(team).pk, name, "pdf"))
    assert (response["Content-Type"], response.content[:5]) == ("application/pdf", b"%PDF-")


def test_the_command_reports_skipped_rows_and_bad_usage(tmp_path):
    file = tmp_path / "sorts.csv"
    file.write_text("card,sorter,pile\na,1,x\nb,1,x\nc,1,y\na,2,p\nb,2,p\nc,2,q\nd,,q\n")
    done = smellsort("cardsort", file, "--clusters", 2, "--json")
    assert (done.status, done.json["cards"], done.json["clusters"]) == (3, 3, [["a", "b"], ["c"]])
    assert "line 8" in done.stderr
    assert "  p: a, b" in smellsort("cardsort", file, "--out", tmp_path / "out").stdout
    assert (tmp_path / "out" / "dendrogram.svg").stat().st_size > 1000
    too_many = smellsort("cardsort", file, "--clusters", 4)
    assert (too_many.status, too_many.stderr) == (1, "Error: 3 cards make 1 to 3 clusters, not 4.\n")
    assert smellsort("cardsort", file, "--clusters", 0).status == 2
