"""The one way to a language model. Importing it loads neither `openai` nor `pydantic`, and connects to nothing."""

from smellsort.llm.answers import Bounds
from smellsort.llm.budget import Budget, Estimate, estimate_tokens
from smellsort.llm.client import ModelClient
from smellsort.llm.concurrency import map_concurrently
from smellsort.llm.endpoints import Endpoint, load_endpoints, resolve_model
from smellsort.llm.errors import (
    BadKeyError,
    CallError,
    CapReachedError,
    ContextOverflowError,
    CutOffError,
    EndpointError,
    InvalidAnswerError,
    NoEndpointError,
    QuotaError,
    RefusalError,
)
from smellsort.llm.replies import Exchange, MemoryStore, Message, Reply, ReplyStore, assistant, system, user

__all__ = [
    "BadKeyError",
    "Bounds",
    "Budget",
    "CallError",
    "CapReachedError",
    "ContextOverflowError",
    "CutOffError",
    "Endpoint",
    "EndpointError",
    "Estimate",
    "Exchange",
    "InvalidAnswerError",
    "MemoryStore",
    "Message",
    "ModelClient",
    "NoEndpointError",
    "QuotaError",
    "RefusalError",
    "Reply",
    "ReplyStore",
    "assistant",
    "estimate_tokens",
    "load_endpoints",
    "map_concurrently",
    "resolve_model",
    "system",
    "user",
]
