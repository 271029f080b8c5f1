import os
import signal
from functools import partial

import pytest

from workspace.shares import MIN_SHARE, in_shares

ITEMS = range(2 * MIN_SHARE + 7)


@pytest.fixture(autouse=True)
def two_processes(settings):
    settings.PROCESSES = 2


def where(batch):
    # More than a pipe holds.
    return os.getpid(), list(batch), bytes(300_000)


def killed_at(item, parent, batch):
    if item in batch and os.getpid() != parent:
        os.kill(os.getpid(), signal.SIGKILL)
    return where(batch)


def test_helpers_take_the_batches_in_turn_and_the_results_come_in_order():
    pids, batches, _ = zip(*in_shares(where, ITEMS, batch_size=100), strict=True)

    assert [item for batch in batches for item in batch] == list(ITEMS)
    assert len(set(pids)) == 2
    assert os.getpid() not in pids


def test_the_batches_of_a_killed_helper_are_done_by_its_parent():
    pids, batches, _ = zip(*in_shares(partial(killed_at, 1000, os.getpid()), ITEMS, batch_size=100), strict=True)

    assert [item for batch in batches for item in batch] == list(ITEMS)
    assert set(pids[10::2]) == {os.getpid()}
    assert os.getpid() not in pids[1::2]


def test_helpers_end_when_their_results_are_no_longer_wanted():
    results = in_shares(where, ITEMS, batch_size=100)
    pids = [next(results)[0], next(results)[0]]
    results.close()

    for pid in pids:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)
