"""Tells Celery's workers about jobs. A message carries only an id, and the row stays the truth."""

import logging
from collections.abc import Iterable
from functools import cache
from typing import Any

from django.conf import settings

logger = logging.getLogger(__name__)

TASK_NAME = "smellsort.run_job"


@cache
def celery_app() -> Any:
    from celery import Celery

    app = Celery("smellsort", broker=settings.BROKER_URL)
    app.conf.update(
        task_default_queue="smellsort",
        task_ignore_result=True,
        task_publish_retry=False,
        worker_prefetch_multiplier=1,
        worker_hijack_root_logger=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={"max_retries": 1, "socket_connect_timeout": 2},
    )
    return app


def announce(job_ids: Iterable[int]) -> None:
    if not settings.BROKER_URL:
        return
    from kombu.exceptions import OperationalError

    try:
        for job_id in job_ids:
            celery_app().send_task(TASK_NAME, args=[job_id])
    except OperationalError as error:
        logger.warning("The broker is not available; the workers' next sweep will find the job: %s", error)
