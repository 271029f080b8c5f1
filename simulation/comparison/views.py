from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from simulation.comparison.api import ComparisonQuerySerializer
from simulation.comparison.report import comparison
from simulation.runs.queries import latest_job
from smellsort.errors import InputError
from workspace.endpoints.queries import sendings
from workspace.models import Job, Member, Role
from workspace.web.access import project_page


@project_page(get=Role.EXPERT)
def compare_runs(request: HttpRequest, member: Member) -> HttpResponse:
    asked = ComparisonQuerySerializer(data=request.GET)
    if not asked.is_valid():
        raise InputError("Tick the runs that you want to compare.")
    found = comparison(member, asked.validated_data["runs"], asked.validated_data["counted_by"])
    latest = {job.pk for each in found.reports if (job := latest_job(each.run))}
    unfinished = sendings(member.project).filter(job__in=latest).exclude(job__state=Job.State.DONE)
    context = {"comparison": found, "run": found.reports[0].run, "unfinished": unfinished}
    return render(request, "simulation/comparison/compare.html", context)
