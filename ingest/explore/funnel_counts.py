"""The funnel: every count from the records read to the sessions sampled."""

from dataclasses import dataclass
from typing import cast

from django.dispatch import Signal

from ingest.explore.census import census_of
from ingest.models import SampledSession
from workspace.models import Project

# Sent with `project`. Each receiver returns the steps that its feature adds after the sample.
funnel_requested = Signal()


@dataclass(frozen=True)
class FunnelStep:
    """A stage, or with `is_loss` something that fell out after the stage before it."""

    key: str
    label: str
    count: int
    is_loss: bool = False

    @property
    def stage(self) -> str:
        """The label without the reason that someone typed, which follows a colon."""
        return self.label.partition(":")[0]


def funnel(project: Project, *, fresh: bool = False) -> list[FunnelStep]:
    """Losses of nothing are left out. In a large project the counts may be a minute old, unless `fresh` is set."""
    census = census_of(project, fresh=fresh)
    reports = list(project.sources.values_list("skipped", "duplicates", "extended"))
    skipped, duplicates, extended = (sum(report[at] for report in reports) for at in range(3))
    withdrawn = census.withdrawn_conversations
    stored, multi_turn = census.conversations, census.multi_turn_sessions
    simulated = census.simulated_multi_turn_sessions
    sampled = SampledSession.objects.filter(sample__project=project).values("session").distinct().count()
    steps = [
        FunnelStep("records", "Records read", stored + skipped + duplicates + extended),
        FunnelStep("skipped", "Skipped as unreadable or empty", skipped, is_loss=True),
        FunnelStep("duplicates", "Duplicates", duplicates, is_loss=True),
        FunnelStep("extended", "Later exports, joined to their conversation", extended, is_loss=True),
        FunnelStep("conversations", "Conversations", stored),
        FunnelStep("withdrawn", "Withdrawn", withdrawn, is_loss=True),
        FunnelStep("unsplit", "Not yet split", stored - withdrawn - census.split, is_loss=True),
        FunnelStep("not_coding", "With no coding", census.split - census.coding, is_loss=True),
        FunnelStep("coding", "Conversations with coding", census.coding),
        FunnelStep("sessions", "Coding sessions", census.sessions),
        FunnelStep("single_turn", "Of one turn", census.sessions - multi_turn, is_loss=True),
        FunnelStep("simulated", "Simulated", simulated, is_loss=True),
        FunnelStep("multi_turn", "Multi-turn coding sessions", multi_turn - simulated),
        FunnelStep("sampled", "Sessions sampled", sampled),
    ]
    for _, later in funnel_requested.send(Project, project=project):
        steps += cast(list[FunnelStep], later)
    return [step for step in steps if step.count > 0 or not step.is_loss]
