"""A server that repeats the API key wherever it can, and everything that a run leaves behind."""

import logging
import re
import zipfile

from ingest.models import Conversation
from simulation.models import Run
from tests.commands import smellsort
from tests.corpus.builders_releases import Exported, add_round, both
from tests.scripted_model import KEY, bad_key, completion, failure, refusal
from tests.simulation.builders_runs import cast
from tests.simulation.builders_tasks import wildbench, write_tasks
from tests.smellsort_site.test_withdrawal import tables_holding
from tests.team import client_for, make_team


def indiscreet(request):
    if "REJECTED" in request.text:
        return failure(400, f"Nothing for {KEY}.")
    if "REFUSED" in request.text:
        return refusal(f"Not for {KEY}.")
    if request.schema:
        return cast(request) | {"lacking": KEY}
    echo = completion(f"You sent {request.headers['authorization']}", finish_reason=KEY)
    echo.body["model"] = f"model-of-{KEY}"
    return echo


def pages_from(client, *starts):
    """Those that links lead to, among the pages and downloads of runs, jobs and endpoints."""
    pages, waiting = {}, list(starts)
    while waiting:
        if (url := waiting.pop()) not in pages:
            pages[url] = client.get(url).getvalue().decode(errors="replace")
            waiting += re.findall(r'href="(/[^"#?]*/(?:simulations|jobs|endpoints)/[^"#?]*)"', pages[url])
    return pages


def test_a_key_reaches_no_page_log_export_or_backup(transactional_db, endpoint, tmp_path, caplog):
    team = make_team()
    caplog.set_level(logging.DEBUG)
    tasks = write_tasks(tmp_path, wildbench(1), wildbench(2, "REJECTED"), wildbench(3, "REFUSED"))
    printed = []
    for answer, status in ((indiscreet, 0), (bad_key(), 1)):
        endpoint.script(answer)
        printed.append(smellsort("simulate", tasks, "--model", "m", "--max-turns", 1, "--project", "study", "--json"))
        assert printed[-1].status == status
    add_round(team.project, "pilot", both(Conversation.objects.get(turns__reply__contains="You sent").key, 2))

    exported = Exported(tmp_path / "release", "--unmasked")
    assert smellsort("backup", tmp_path / "backup").status == 0
    with zipfile.ZipFile(tmp_path / "backup") as archive:
        backup = b"".join(map(archive.read, archive.namelist())).decode(errors="replace")
    starts = [*map(team.url, ("simulation-list", "job-list", "endpoint-list", "api:job-list", "api:sending-list"))]
    pages = pages_from(client_for(team.owner), *starts, team.url("api:simulation-outcomes", Run.objects.get().pk))

    for text in (str(printed), backup, str(pages)):
        assert "[key]" in text and KEY not in text
    assert exported.holding("[key]") and not exported.holding(KEY)
    assert endpoint.url in caplog.text and KEY not in caplog.text
    assert tables_holding(KEY) == []
