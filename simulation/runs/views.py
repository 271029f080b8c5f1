from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from simulation.models import Run
from simulation.runs import actions
from simulation.runs.downloads import FILES, run_file
from simulation.runs.forms import RunForm
from simulation.runs.planning import plan_launch
from simulation.runs.queries import counted_runs, hidden_outcomes, latest_job, runs, visible_outcomes
from simulation.runs.scenes import scenes
from simulation.runs.scores import EXPERIENCE, report
from simulation.runs.settings import Settings
from simulation.tasks.queries import chosen_tasks
from simulation.tasks.task import Task
from simulation.tracks.attempt import ROLES
from workspace.endpoints.forms import Consent
from workspace.endpoints.queries import sendings
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.forms import errors_shown_on, posted
from workspace.web.paging import page_of


@project_page(get=Role.EXPERT)
def run_list(request: HttpRequest, member: Member) -> HttpResponse:
    page = page_of(request, counted_runs(member.project).defer("provenance"), newest_first=True)
    return render(request, "simulation/runs/list.html", {"page": page})


@project_page(get=Role.OWNER, post=Role.OWNER)
def run_create(request: HttpRequest, member: Member) -> HttpResponse:
    form = RunForm(member.project, initial={"tasks": request.GET.get("tasks")}, **posted(request))
    consent = Consent(request)
    if form.is_valid():
        asked = form.cleaned_data
        with errors_shown_on(form):
            found = chosen_tasks(member.project, asked["tasks"])
            launch = plan_launch(found, asked["model"], asked["arm"], Settings.of(asked))
            if consent.covers(launch.plan):
                return redirect(actions.page_of_runs(actions.launch_runs(actor=member, launch=launch, cap=consent.cap)))
    return render(request, "simulation/runs/create.html", {"form": form, "consent": consent})


@project_page(get=Role.EXPERT)
def run_detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    run = get_object_or_404(runs(member.project), pk=pk)
    figures, job = report(run), latest_job(run)
    shown = visible_outcomes(member).filter(run=run).defer("steps")
    # The demo's runs were played by a script, and have no job.
    started = Q(jobs__in=run.jobs.all()) if job else Q(task_file=run.task_file, jobs=None)
    together = Run.objects.filter(started).distinct()
    context = {
        "run": run,
        "report": figures,
        "domains": figures.by_domain.items() if len(figures.by_domain) > 1 else (),
        "siblings": together.values_list("pk", flat=True),
        "job": job,
        "sending": sendings(member.project).filter(job=job).first(),
        "left": run.planned - figures.overall.tasks + figures.overall.unscored,
        "page": page_of(request, shown, size=100),
        "is_blind": hidden_outcomes(member).filter(run=run).exists(),
        "experience": [
            (title, [group[name] for group in figures.experience.values()]) for name, title in EXPERIENCE.items()
        ],
        "cast": [each | {"title": ROLES[each["role"]]} for each in run.provenance["models"]],
    }
    return render(request, "simulation/runs/detail.html", context)


@project_page(get=Role.OWNER, post=Role.OWNER)
def run_continue(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    run = get_object_or_404(runs(member.project), pk=pk)
    consent = Consent(request)
    if consent.covers(plan := actions.remaining_plan([run])):
        actions.start_runs(actor=member, chosen=[run], plan=plan, cap=consent.cap)
        return redirect(actions.page_of_runs([run]))
    return render(request, "simulation/runs/continue.html", {"run": run, "consent": consent})


@project_page(get=Role.EXPERT)
def run_download(request: HttpRequest, member: Member, pk: int, name: str) -> HttpResponseBase:
    run = get_object_or_404(runs(member.project), pk=pk)
    if name not in FILES:
        raise Http404
    return run_file(member, run, name)


@project_page(get=Role.EXPERT)
def transcript(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    outcome = get_object_or_404(visible_outcomes(member), pk=pk)
    others = visible_outcomes(member).filter(task=outcome.task, level=outcome.level, run__track=outcome.run.track)
    context = {
        "outcome": outcome,
        "run": outcome.run,
        "scenes": scenes(outcome, Task.from_json(outcome.task.content)),
        "others": others.defer("steps", "run__provenance").order_by("-run_id")[:8],
    }
    return render(request, "simulation/runs/transcript.html", context)
