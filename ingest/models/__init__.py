from ingest.models.conversations import Arrival, Conversation, StepFact, Turn
from ingest.models.evidence import StepEvidence
from ingest.models.samples import Sample, SampledSession
from ingest.models.session_audits import AuditAnswer, AuditedSession, Auditor, SessionAudit
from ingest.models.sessions import Session, Split
from ingest.models.sources import SkippedInput, Source, SourceFile

__all__ = [
    "Arrival",
    "AuditAnswer",
    "AuditedSession",
    "Auditor",
    "Conversation",
    "Sample",
    "SampledSession",
    "Session",
    "SessionAudit",
    "SkippedInput",
    "Source",
    "SourceFile",
    "Split",
    "StepEvidence",
    "StepFact",
    "Turn",
]
