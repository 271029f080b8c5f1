from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from ingest.explore.listing import PAGE_SIZE
from ingest.sessions import actions, queries
from ingest.sessions.api import split_document
from ingest.sessions.forms import ModelSplitForm
from smellsort.errors import RefusedError
from workspace.endpoints.forms import Consent
from workspace.endpoints.queries import sendings
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url
from workspace.web.paging import page_of


@project_page(get=Role.EXPERT)
def session_list(request: HttpRequest, member: Member) -> HttpResponse:
    sessions = queries.current_sessions(member.project).select_related("conversation__split")
    page = page_of(request, sessions.defer("conversation__system"), size=PAGE_SIZE)
    context = {
        "page": page,
        "rows": list(zip(page.rows, queries.openings(page.rows), strict=True)),
        "counts": queries.split_counts(member.project),
        "job": queries.local_jobs(member.project).last(),
        "sending": sendings(member.project).filter(job__kind=queries.MODEL_JOB).order_by("pk").last(),
    }
    return render(request, "ingest/sessions/list.html", context)


@project_page(post=Role.EXPERT)
def split_start(request: HttpRequest, member: Member) -> HttpResponse:
    scope = {name: name in request.POST for name in ("again", "whole")}
    job = actions.start_split(project=member.project, actor=member, **scope)
    return redirect(job.page)


@project_page(get=Role.OWNER, post=Role.OWNER)
def split_with_model(request: HttpRequest, member: Member) -> HttpResponse:
    form, consent = ModelSplitForm(**posted(request)), Consent(request)
    if form.is_valid():
        with errors_shown_on(form):
            plan = actions.plan_model_split(project=member.project, **form.cleaned_data)
            if not plan.estimate.calls:
                raise RefusedError("No conversation is left for this model to split.")
            if consent.covers(plan):
                job = actions.start_model_split(
                    project=member.project, actor=member, plan=plan, cap=consent.cap, **form.cleaned_data
                )
                return redirect(job.page)
    return render(request, "ingest/sessions/with_model.html", {"form": form, "consent": consent})


@project_page(get=Role.EXPERT)
def split_queue(request: HttpRequest, member: Member) -> HttpResponse:
    if least_sure := queries.review_queue(member.project).first():
        return redirect(project_url("split-review", member.project, least_sure.pk))
    messages.info(request, "No split is waiting for a review.")
    return redirect(project_url("session-list", member.project))


@project_page(get=Role.EXPERT)
def split_review(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    project = member.project
    conversation = queries.readable_conversations(project).select_related("split").filter(pk=pk).first()
    if conversation is None:  # Its own page says that it was withdrawn or read anew.
        return redirect(project_url("conversation", project, get_object_or_404(project.conversations, pk=pk).pk))
    split = getattr(conversation, "split", None)
    following = split and queries.next_to_review(split)
    context = {
        "conversation": conversation,
        "split": split,
        "turns": conversation.turns.all(),
        "unsure": queries.unsure_count(project),
        "document": split_document(conversation),
        "next": project_url("split-review", project, following.pk)
        if following
        else project_url("split-queue", project),
    }
    return render(request, "ingest/sessions/review.html", context)
