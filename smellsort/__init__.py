"""The Smellsort library: chats, their readers and their statistics, with no Django in it."""

from smellsort.chat import Conversation, Session, Step, Turn
from smellsort.errors import InputError, SmellsortError
from smellsort.version import __version__

__all__ = ["Conversation", "InputError", "Session", "SmellsortError", "Step", "Turn", "__version__"]
