from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.db import connection

from smellsort.errors import RefusedError
from workspace.command import SmellsortCommand, usage_error


class Command(SmellsortCommand):
    help = "Runs a Celery worker, which takes jobs from the broker in SMELLSORT_BROKER_URL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--concurrency", type=int, default=2, metavar="N", help="jobs at once; 2 by default")

    def run(self, **options: Any) -> None:
        if options["concurrency"] < 1:
            raise usage_error("--concurrency must be 1 or more.")
        if not settings.BROKER_URL:
            raise RefusedError(
                "A worker needs SMELLSORT_BROKER_URL, as in redis://localhost:6379/0. "
                "Without it, `smellsort serve` runs the jobs itself."
            )
        from smellsort_site.celery import app

        connection.close()
        flags = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        app.worker_main(["worker", f"--concurrency={options['concurrency']}", *flags])
