"""The page that starts a round. Its address can fill in the form, so that other pages lead here in one click."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotator.rounds.actions import create_round
from annotator.rounds.calibration import create_calibration
from annotator.rounds.forms import CalibrationForm, RoundForm
from smellsort.errors import InputError
from taxonomy.models import TaxonomyVersion
from taxonomy.versions.queries import published_versions
from workspace.models import Member, Role
from workspace.projects.queries import people
from workspace.web.access import project_page
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url

KINDS = {"labelling": "Labelling", "open": "Open coding", "calibration": "Calibration"}


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def round_create(request: HttpRequest, member: Member) -> HttpResponse:
    kind = asked if (asked := request.GET.get("kind", "")) in KINDS else "labelling"
    context = _calibration(request, member) if kind == "calibration" else _round(request, member, kind)
    if round := context.get("created"):
        return redirect(project_url("round", member.project, round.pk))
    return render(request, "annotator/rounds/create.html", {"kind": kind, "kinds": KINDS, **context})


def _calibration(request: HttpRequest, member: Member) -> dict[str, Any]:
    initial = {
        "name": _unused_name(member, "Calibration"),
        "earlier_round": request.GET.get("earlier_round"),
        "size": 10,
    }
    form = CalibrationForm(member, initial=initial, **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            return {"created": create_calibration(actor=member, **form.cleaned_data)}
    return {"form": form, "has_sessions": form.has_sessions}


def _round(request: HttpRequest, member: Member, kind: str) -> dict[str, Any]:
    versions = list(published_versions(member.project)) if kind == "labelling" else []
    version = _chosen_version(versions, request.GET.get("version"))
    if kind == "labelling" and version is None:
        return {"lacks_taxonomy": True}
    form = RoundForm(member, version, initial=_initial(request, member, kind), **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            return {"created": create_round(project=member.project, actor=member, version=version, **form.arguments())}
    return {"form": form, "has_sessions": form.has_sessions, "versions": versions, "version": version}


def _chosen_version(versions: list[TaxonomyVersion], wanted: str | None) -> TaxonomyVersion | None:
    version = next((version for version in versions if wanted in (None, "", str(version.pk))), None)
    if wanted and versions and version is None:
        raise InputError("That version of the taxonomy is not published. Publish it, then start the round.")
    return version


def _initial(request: HttpRequest, member: Member, kind: str) -> dict[str, Any]:
    everyone = list(people(member.project))
    annotators = [person for person in everyone if not person.is_expert]
    per_session = 1 if kind == "open" else min(2, len(everyone))
    initial: dict[str, Any] = {
        "name": _unused_name(member, KINDS[kind]),
        "raters": annotators if len(annotators) >= per_session else everyone,
        "raters_per_session": per_session,
    }
    for source in ("sample", "earlier_round"):
        if request.GET.get(source):
            initial["sessions"] = f"{source}:{request.GET[source]}"
    if keys := request.GET.getlist("code_keys"):
        initial["code_keys"] = keys
    return initial


def _unused_name(member: Member, stem: str) -> str:
    names = set(member.project.rounds.values_list("name", flat=True))
    return next(name for number in range(1, len(names) + 2) if (name := f"{stem} {number}") not in names)
