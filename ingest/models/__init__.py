from ingest.models.conversations import Conversation, Turn
from ingest.models.samples import Sample, SampledSession
from ingest.models.sessions import Session
from ingest.models.sources import Source

__all__ = ["Conversation", "Sample", "SampledSession", "Session", "Source", "Turn"]
