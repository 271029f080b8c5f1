from collections import Counter

from django.dispatch import receiver

from annotator.models import RoundSession
from ingest.explore.funnel_counts import FunnelStep, funnel_requested
from workspace.models import Project


@receiver(funnel_requested)
def funnel_steps(project: Project, **_: object) -> list[FunnelStep]:
    """A session that several rounds excluded counts once, under the first reason given."""
    items = RoundSession.objects.filter(round__project=project, round__is_calibration=False)
    reasons = dict(items.exclude(excluded_reason="").order_by("-pk").values_list("session", "excluded_reason"))
    if not reasons:
        return []
    counts = sorted(Counter(reasons.values()).items(), key=lambda pair: (-pair[1], pair[0]))
    losses = [
        FunnelStep(f"excluded_{rank}", f"Excluded in a round: {reason}", count, is_loss=True)
        for rank, (reason, count) in enumerate(counts, 1)
    ]
    drawn = items.filter(replaces__isnull=False).values("session").distinct().count()
    return [*losses, FunnelStep("replacements", "Drawn in their place", drawn)]
