from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from ingest.explore.census import census_of
from ingest.explore.filters import filtered_sessions
from ingest.explore.forms import FilterForm
from ingest.explore.metadata import PREFIX
from ingest.samples import actions
from ingest.samples.forms import SampleForm
from ingest.samples.frames import STRATA, frame_of
from ingest.samples.listed import narrowed, read_ids
from ingest.samples.queries import draws_table, samples
from smellsort import sampling
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.downloads import download
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url
from workspace.web.paging import page_of


@project_page(get=Role.EXPERT)
def sample_list(request: HttpRequest, member: Member) -> HttpResponse:
    page = page_of(request, samples(member.project), newest_first=True)
    return render(request, "ingest/samples/list.html", {"page": page})


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def sample_create(request: HttpRequest, member: Member) -> HttpResponse:
    project, census = member.project, census_of(member.project)
    chosen = request.POST if "with_filters" in request.POST else request.GET
    filter_form = FilterForm(chosen or actions.MULTI_TURN.as_json(), project, census)
    filters = filter_form.filters()
    form = SampleForm(project, initial={"name": f"Sample {project.samples.count() + 1}"}, **posted(request))
    is_recount = "HX-Request" in request.headers or "recount" in request.POST
    if form.is_valid() and not is_recount:
        with errors_shown_on(form):
            wanted, skipped = filters, list[str]()
            if file := form.cleaned_data["ids"]:
                wanted, skipped = narrowed(project, replace(filters, min_turns=None), read_ids(file.read(), file.name))
            sample = actions.draw_sample(project=project, actor=member, filters=wanted, **form.arguments())
            if skipped:
                messages.warning(request, " ".join([f"Ids left out: {len(skipped):,}.", *skipped[:10]]))
            return redirect(project_url("sample", project, sample.pk))
    leave_out = list(form.cleaned_data.get("leave_out", ())) if form.is_bound else []
    frame = len(frame_of(project, filters, leave_out, "")) if leave_out else filtered_sessions(project, filters).count()
    context = {
        "filter_form": filter_form,
        "form": form,
        "has_sessions": census.sessions > 0,
        "frame": frame,
        "size": sampling.cochran_size(frame),
        "formula": sampling.cochran_formula(frame),
    }
    return render(request, "ingest/samples/create.html", context)


@project_page(get=Role.EXPERT)
def sample_detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    sample = get_object_or_404(samples(member.project), pk=pk)
    draws = sample.draws.select_related("session__conversation").defer("session__conversation__system")
    by = sample.stratify_by
    stratifier = STRATA[by].label if by in STRATA else by.removeprefix(PREFIX)
    context = {
        "sample": sample,
        "page": page_of(request, draws),
        "stratifier": stratifier,
        "algorithm": sampling.ALGORITHM,
        "margin": sampling.margin_of_error(sample.frame_size, sample.size)
        if sample.is_random and not stratifier
        else None,
    }
    return render(request, "ingest/samples/detail.html", context)


@project_page(get=Role.EXPERT)
def sample_table(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    sample = get_object_or_404(samples(member.project), pk=pk)
    return download(draws_table(sample), f"{sample.name}.csv")


@project_page(post=Role.OWNER)
def sample_delete(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    sample = get_object_or_404(samples(member.project), pk=pk)
    actions.delete_sample(actor=member, sample=sample)
    messages.success(request, f"“{sample.name}” is deleted.")
    return redirect(project_url("sample-list", member.project))
