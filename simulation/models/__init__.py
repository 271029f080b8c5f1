from simulation.models.audits import AuditedVerdict, JudgeAudit, JudgeAuditor, VerdictAnswer
from simulation.models.pools import RecordedPool
from simulation.models.runs import Outcome, Run
from simulation.models.tasks import StoredTask, TaskFile

__all__ = [
    "AuditedVerdict",
    "JudgeAudit",
    "JudgeAuditor",
    "Outcome",
    "RecordedPool",
    "Run",
    "StoredTask",
    "TaskFile",
    "VerdictAnswer",
]
