from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from ingest.sources.queries import sources
from smellsort_site.withdrawal.actions import withdraw_source
from smellsort_site.withdrawal.impact import impact_of
from workspace.models import Member, Role
from workspace.web.access import project_page


@project_page(get=Role.OWNER, post=Role.OWNER)
def source_withdraw(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    source = get_object_or_404(sources(member.project), pk=pk)
    if request.method == "POST":
        return redirect(withdraw_source(actor=member, source=source).page)
    return render(request, "smellsort_site/withdrawal/withdraw.html", {"source": source, "impact": impact_of(source)})
