"""Reading chat logs of every supported format, streamed, from files, archives and folders."""

from smellsort.readers.formats import FORMATS
from smellsort.readers.paths import read_chats
from smellsort.readers.records import Skip
from smellsort.readers.walk import ChatReader

__all__ = ["FORMATS", "ChatReader", "Skip", "read_chats"]
