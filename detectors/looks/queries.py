from django.db.models import QuerySet

from detectors.models import Run
from detectors.runs.queries import visible_runs
from workspace.models import Member
from workspace.web.navigation import project_url
from workspace.web.work import Work


def looks(member: Member) -> QuerySet[Run]:
    return visible_runs(member).exclude(looking_for="")


def waiting_for(member: Member) -> list[Work]:
    if not member.is_owner:
        return []
    waiting = member.project.detector_runs.filter(job=None).exclude(looking_for="").select_related("sample")
    return [
        Work("Approval", str(run), project_url("look", member.project, run.pk), 0, run.sample.size, "sessions")
        for run in waiting
        if run.sample
    ]
