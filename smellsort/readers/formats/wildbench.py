"""WildBench tasks, as the chats that lead up to each task."""

from smellsort.chat import Conversation
from smellsort.readers.messages import listed_messages
from smellsort.readers.records import Fields, Format
from smellsort.readers.turns import conversation


def convert(record: Fields) -> list[Conversation]:
    key = record.get("session_id") if record.get("id") is None else record["id"]
    return [conversation(key, listed_messages(record["conversation_input"]))]


FORMAT = Format("wildbench", "WildBench", lambda record: "conversation_input" in record, convert)
