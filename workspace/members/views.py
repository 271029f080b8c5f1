from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from workspace.members.forms import InvitationForm, LanguagesForm, MemberForm, initial_for
from workspace.models import Member, Role
from workspace.people import links
from workspace.projects import actions
from workspace.projects.queries import people
from workspace.web.access import project_page
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url
from workspace.web.shown_once import show_once


@project_page(get=Role.OWNER, post=Role.OWNER)
def member_list(request: HttpRequest, member: Member) -> HttpResponse:
    form = InvitationForm(**posted(request))
    if form.is_valid():
        link = request.build_absolute_uri(links.invite(actor=member, **form.cleaned_data))
        show_once(request, "Invitation link", link, "It works for one person, within 14 days.")
        return _back_to_people(member)
    active = people(member.project)
    context = {
        "form": form,
        "people": active,
        "others": member.project.members.exclude(pk__in=active).order_by("name"),
        "invitations": links.invitations(member.project),
    }
    return render(request, "workspace/members/list.html", context)


@project_page(get=Role.OWNER, post=Role.OWNER)
def member_edit(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    person = get_object_or_404(people(member.project), pk=pk)
    form = MemberForm(**posted(request), initial=initial_for(person))
    if form.is_valid():
        with errors_shown_on(form):
            actions.update_member(actor=member, member=person, **form.cleaned_data)
            return _back_to_people(member)
    return render(request, "workspace/members/edit.html", {"person": person, "form": form})


@project_page(post=Role.OWNER)
def member_remove(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    actions.remove_member(actor=member, member=get_object_or_404(people(member.project), pk=pk))
    return _back_to_people(member)


@project_page(post=Role.OWNER)
def member_reset(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    person = get_object_or_404(people(member.project), pk=pk)
    link = request.build_absolute_uri(links.issue_reset_link(actor=member, member=person))
    note = "Whoever opens it within a day can set the account's password, so send it privately."
    show_once(request, "Reset link", link, note)
    return redirect(project_url("member", member.project, person.pk))


@project_page(post=Role.OWNER)
def invitation_revoke(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    links.revoke_invitation(actor=member, invitation=get_object_or_404(links.invitations(member.project), pk=pk))
    return _back_to_people(member)


@project_page(get=Role.ANNOTATOR, post=Role.ANNOTATOR)
def my_languages(request: HttpRequest, member: Member) -> HttpResponse:
    form = LanguagesForm(**posted(request), initial=initial_for(member))
    if form.is_valid():
        actions.set_languages(member=member, **form.cleaned_data)
        messages.success(request, "Your languages are saved.")
        return redirect(project_url("my-work", member.project))
    return render(request, "workspace/members/languages.html", {"form": form})


def _back_to_people(member: Member) -> HttpResponse:
    """An owner may just have given up the right to see that page."""
    member.refresh_from_db()
    return redirect(project_url("member-list", member.project) if member.is_active and member.is_owner else "home")
