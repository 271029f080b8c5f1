from workspace.models.audit import Event
from workspace.models.endpoints import Sending, StoredReply
from workspace.models.jobs import Job, Worker
from workspace.models.people import AccessLink, ApiToken, User
from workspace.models.projects import Member, Project, Role

__all__ = [
    "AccessLink",
    "ApiToken",
    "Event",
    "Job",
    "Member",
    "Project",
    "Role",
    "Sending",
    "StoredReply",
    "User",
    "Worker",
]
