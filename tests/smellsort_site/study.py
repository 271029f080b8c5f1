"""A running deployment with people at work in it, for the tests of faults and backups."""

import io
import itertools
import threading
import time
from collections import Counter
from contextlib import contextmanager

import requests

from tests.deployment import wait_for
from tests.ingest.builders_sources import log_line

CODE = "```python\ndef total(rows):\n    return sum(rows)\n```"
CARDS = 200


def coding_log(prefix, count):
    """Conversations of two turns each, as JSON Lines."""
    return "".join(
        log_line(f"{prefix}-{n}", f"Write a Python function, number {n}.", CODE, "It raises a TypeError.", CODE)
        for n in range(count)
    )


class Study:
    """A project with a round of two raters a session, and a deck. It is set up through the API, so jobs must run."""

    def __init__(self, deployment, annotators=2, sessions=150):
        self.deployment = deployment
        (self.owner,) = deployment.enrol("study", "owner")
        self.annotators = deployment.enrol("study", "annotator", annotators)
        self.labelled, self.moved, self.failures = [], [], []
        self.finish(self.start_import("seed", sessions))
        self.finish(self.owner.call("POST", "split/", {}))
        self._start_round(sessions)
        self._start_sorts()

    def start_import(self, prefix, count):
        upload = {"files": (f"{prefix}.jsonl", io.BytesIO(coding_log(prefix, count).encode()))}
        source = self.owner.call("POST", "sources/", files=upload)
        return self.owner.call("POST", f"sources/{source['id']}/import/", {})

    def finish(self, job):
        ended = self.owner.finished(job["id"])
        assert ended["state"] == "done", ended["error"]
        return ended["result"]

    def stored(self, prefix):
        return self.deployment.count(f"ingest_conversation WHERE key LIKE '{prefix}-%'")

    def _start_round(self, size):
        sample = self.owner.call("POST", "samples/", {"name": "all", "size": size})
        version = self.deployment.python(
            "from taxonomy.versions.actions import ensure_current_version as ensure\n"
            "from workspace.models import Project\n"
            "print(ensure(project=Project.objects.get()).pk)"
        )
        raters = [annotator.member_id for annotator in self.annotators]
        design = {"name": "main", "version": version, "sample": sample["id"], "raters": raters}
        self.round = self.owner.call("POST", "rounds/", design)["id"]

    def _start_sorts(self):
        deck = self.owner.call("POST", "decks/", {"name": "notes"})
        table = "note\n" + "".join(f"Note {n}\n" for n in range(CARDS))
        self.owner.call("POST", f"decks/{deck['id']}/cards/", files={"file": ("cards.csv", table)})
        self.sorter = self.owner.another_tab()
        self.sort = self.sorter.call("POST", f"iterations/{deck['iterations'][0]['id']}/start/", {})["id"]

    def label_next(self, annotator):
        """Records the label only once the server has acknowledged it. False when no session is left."""
        session = annotator.call("POST", f"rounds/{self.round}/next/", {})
        if session:
            marks = [{"code": "repetitive_response", "note": f"note-{session['id']}", "earlier_turn": 1}]
            answer = {"revision": session["revision"], "answer": [{"turn": 2, "marks": marks}]}
            annotator.call("POST", f"assignments/{session['id']}/submit/", answer)
            self.labelled.append((annotator, session["id"], session["session"]))
        return bool(session)

    def move_next(self):
        card = len(self.moved) + 1
        if card <= CARDS:
            move = {"key": f"move-{card}", "steps": [{"do": "move", "cards": [card], "to": "aside"}]}
            self.sorter.call("POST", f"sorts/{self.sort}/", move)
            self.moved.append(card)
        return card <= CARDS

    @contextmanager
    def at_work(self):
        """Everyone labels or sorts, from before the block until after it, and tries again when a request fails."""
        stop = threading.Event()

        def work(step):
            for _ in itertools.takewhile(lambda _: not stop.is_set(), range(5000)):
                try:
                    if not step():
                        return
                except (AssertionError, requests.RequestException) as failure:
                    self.failures.append(str(failure))
                time.sleep(0.2)

        steps = [self.move_next, *(lambda who=who: self.label_next(who) for who in self.annotators)]
        threads = [threading.Thread(target=work, args=[step]) for step in steps]
        for thread in threads:
            thread.start()
        try:
            wait_for(lambda: self.labelled and self.moved, "the first label and move")
            yield
        finally:
            stop.set()
            for thread in threads:
                thread.join()

    def assert_nothing_is_lost(self):
        for annotator, assignment, _ in self.labelled:
            (turn,) = annotator.call("GET", f"assignments/{assignment}/")["answer"]
            assert [mark["note"] for mark in turn["marks"]] == [f"note-{assignment}"]
        places = self.sorter.call("GET", f"sorts/{self.sort}/")["layout"]["places"]
        assert [card for card in self.moved if places.get(str(card)) != "aside"] == []
        assert max(Counter(session for _, _, session in self.labelled).values()) <= 2

    def assert_imported_once(self, job, prefix, count):
        result = self.finish(job)
        assert (result["imported"], result["duplicates"], self.stored(prefix)) == (count, 0, count)
        assert self.deployment.count("ingest_turn") == 2 * self.deployment.count("ingest_conversation")
