from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from smellsort.errors import InputError, SmellsortError
from workspace.endpoints import actions
from workspace.endpoints.forms import CapForm
from workspace.endpoints.plans import configured_endpoints
from workspace.endpoints.probes import start_probe
from workspace.endpoints.queries import sendings
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.navigation import project_url
from workspace.web.paging import page_of


@project_page(get=Role.OWNER)
def endpoint_list(request: HttpRequest, member: Member) -> HttpResponse:
    try:
        endpoints, problem = list(configured_endpoints().values()), ""
    except SmellsortError as error:
        endpoints, problem = [], str(error)
    page = page_of(request, sendings(member.project), newest_first=True)
    return render(request, "workspace/endpoints/list.html", {"endpoints": endpoints, "problem": problem, "page": page})


@project_page(post=Role.OWNER)
def sending_resume(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    sending = get_object_or_404(sendings(member.project), pk=pk)
    form = CapForm(request.POST)
    if not form.is_valid():
        raise InputError("A cap is a whole number, at least 1. Leave it empty for no cap.")
    actions.resume_with_cap(actor=member, sending=sending, cap=form.cap)
    return redirect(sending.job.page or project_url("endpoint-list", member.project))


@project_page(post=Role.OWNER)
def endpoint_test(request: HttpRequest, member: Member) -> HttpResponse:
    job = start_probe(actor=member, endpoint=request.POST.get("endpoint", ""), model=request.POST.get("model", ""))
    return redirect(job.page)
