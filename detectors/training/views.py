from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from detectors.training import actions
from detectors.training.forms import TrainingForm
from detectors.training.queries import trained_models, usable_models
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.downloads import download
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def model_create(request: HttpRequest, member: Member) -> HttpResponse:
    form = TrainingForm(member, initial=request.GET.dict(), **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            model = actions.start_training(actor=member, **form.cleaned_data)
            return redirect(project_url("trained-model", member.project, model.pk))
    return render(request, "detectors/training/create.html", {"form": form})


@project_page(get=Role.EXPERT)
def model_detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    return render(
        request, "detectors/training/detail.html", {"model": get_object_or_404(trained_models(member), pk=pk)}
    )


@project_page(get=Role.EXPERT)
def model_file(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    model = get_object_or_404(usable_models(member), pk=pk)
    return download(model.content, f"{model.name}.json")


@project_page(post=Role.EXPERT)
def model_delete(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    actions.delete_model(actor=member, model=get_object_or_404(trained_models(member), pk=pk))
    return redirect(project_url("detector-list", member.project))
