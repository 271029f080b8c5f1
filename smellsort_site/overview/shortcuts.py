"""The round or deck that the next step is about, so that nobody has to find it in a list."""

from dataclasses import dataclass

from smellsort_site.overview.chain import Stage
from taxonomy.models import Iteration, Sort
from workspace.models import Project
from workspace.web.navigation import project_url


@dataclass(frozen=True)
class Shortcut:
    label: str
    url: str


def shortcut_to(stage: Stage, project: Project) -> Shortcut | None:
    rounds = project.rounds.filter(is_calibration=False).order_by("pk")
    open_coding = rounds.filter(version=None)
    iterations = Iteration.objects.filter(deck__project=project).order_by("pk")
    ways = {
        ("open_coding", "begun"): ("See how it stands", "round", open_coding.filter(closed_at=None)),
        ("sorting", "waiting"): ("Turn the notes into cards", "round-notes", open_coding.exclude(closed_at=None)),
        ("taxonomy", "waiting"): (
            "Reconcile the sorts",
            "sort-agreement",
            iterations.filter(sorts__state=Sort.State.SUBMITTED),
        ),
        ("labelling", "begun"): ("See how it stands", "round", rounds.filter(closed_at=None).exclude(version=None)),
    }
    if way := ways.get((stage.link.key, stage.state)):
        label, page, candidates = way
        if newest := candidates.values_list("pk", flat=True).last():
            return Shortcut(label, project_url(page, project, newest))
    return None
