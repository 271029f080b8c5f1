"""Shows detectors' findings on a conversation's page."""

from django.db.models import F
from django.dispatch import receiver

from annotator.labels.blindness import has_yet_to_rate
from detectors.models import StoredFinding
from detectors.runs.queries import finished_runs
from ingest.explore.annotations import Annotation, Annotations, annotations_requested
from ingest.models import Conversation
from workspace.models import Member
from workspace.web.navigation import project_url


@receiver(annotations_requested)
def findings_on(member: Member, conversation: Conversation, **_: object) -> Annotations:
    found = Annotations()
    if has_yet_to_rate(member, conversation):
        return found
    runs = finished_runs(member).in_bulk()
    names = {(pk, code["key"]): code["name"] for pk, run in runs.items() for code in run.profile["codes"]}
    rows = StoredFinding.objects.filter(session__conversation=conversation, run__in=runs, is_doubt=False)
    for row in rows.annotate(number=F("turn__number")).order_by("-run", "pk"):
        run = runs[row.run_id]
        title, url = names.get((run.pk, row.code), row.code), project_url("detector-run", member.project, run.pk)
        status, remarks = f"score {row.score:.2f}", [("", row.reason)] if row.reason else []
        found.items.append(Annotation(row.number, "finding", title, str(run), row.code, status, url, remarks, [row]))
    return found
