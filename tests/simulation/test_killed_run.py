from tests.deployment import wait_for
from tests.scripted_model import Response
from tests.simulation.builders_runs import cast
from tests.simulation.builders_tasks import wildbench, write_tasks


def test_a_killed_run_resumes_at_once_and_pays_again_only_for_the_call_under_way(laptop, endpoint):
    command = ("simulate", write_tasks(laptop.folder, wildbench(1), wildbench(2)), "--model", "weak", "--json")
    one_at_a_time = laptop.folder / "endpoints.toml"
    one_at_a_time.write_text("[default]\nconcurrency = 1")
    laptop.environment |= endpoint.environ | {"SMELLSORT_ENDPOINTS": str(one_at_a_time)}
    # A task takes five calls, so this is in the middle of the second.
    endpoint.script(*[cast] * 7, lambda request: first.kill() or Response(None), cast)
    first = laptop.start(*command)
    wait_for(lambda: first.popen.poll(), "the kill")
    assert (first.popen.returncode, laptop.count("simulation_outcome")) == (-9, 1), first.output

    [run] = laptop.run(*command).json["runs"]

    assert (run["tasks"], run["solved"], run["turns_to_success"]) == (2, 2, 2.0)
    assert (len(endpoint.requests), endpoint.requests[7].body) == (11, endpoint.requests[8].body)
    assert [laptop.count(table) for table in ("simulation_run", "ingest_conversation")] == [1, 2]
