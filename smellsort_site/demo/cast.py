from dataclasses import dataclass

from smellsort_site.demo.chats import DemoChat, demo_chats
from workspace.models import Member, Project, Role
from workspace.projects.actions import rater_named


@dataclass(frozen=True)
class Cast:
    """Who does the demo's work, and on which chats. They have no accounts, and count as models, which they are."""

    project: Project
    raters: dict[str, Member]
    expert: Member
    chats: dict[str, DemoChat]

    @property
    def pair(self) -> list[Member]:
        """The two who label blindly. The third sorts, and labels the pilot."""
        return [self.raters["A"], self.raters["B"]]


def make_cast(project: Project) -> Cast:
    kind = Member.Kind.MODEL
    return Cast(
        project,
        raters={letter: rater_named(project=project, name=f"Example rater {letter}", kind=kind) for letter in "ABC"},
        expert=rater_named(project=project, name="Example expert", kind=kind, role=Role.EXPERT),
        chats={chat.conversation.id: chat for chat in demo_chats()},
    )
