from tests.team import client_for
from workspace.models import Event
from workspace.web.paging import page_of


def test_pages_go_forwards_and_back_without_gaps(team, rf):
    Event.objects.all().delete()
    Event.objects.bulk_create(Event(project=team.project, summary=str(number)) for number in range(5))

    def page(**query):
        found = page_of(rf.get("/", query), Event.objects.all(), newest_first=True, size=2)
        return found, "".join(event.summary for event in found.rows)

    first, first_rows = page()
    second, second_rows = page(after=first.after)
    third, third_rows = page(after=second.after)

    assert (first_rows, second_rows, third_rows) == ("43", "21", "0")
    assert (first.before, third.after) == (None, None)
    assert page(before=third.before) == (second, "21")
    assert page(before=second.before) == (first, "43")


def test_a_mangled_address_gets_a_message(team):
    client = client_for(team.owner)

    assert "does not exist" in client.get(team.url("event-list"), {"after": "x"}).text
    assert client.get(team.url("api:event-list"), {"cursor": "cD14"}).status_code == 400
    assert client.get(team.url("event-list"), {"q": "\0"}).status_code == 400
