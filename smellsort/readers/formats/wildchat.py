"""WildChat, in its first release and its later ones."""

from smellsort.chat import Conversation
from smellsort.readers.messages import listed_messages
from smellsort.readers.records import Fields, Format
from smellsort.readers.turns import conversation


def recognises(record: Fields) -> bool:
    is_first_release = "conversation_id" in record and ("timestamp" in record or "toxic" in record)
    return "conversation" in record and ("conversation_hash" in record or is_first_release)


def convert(record: Fields) -> list[Conversation]:
    chat = conversation(
        record.get("conversation_hash") or record.get("conversation_id"),
        listed_messages(record["conversation"]),
        model=record.get("model"),
        language=record.get("language"),
        started_at=record.get("timestamp"),
    )
    return [chat]


FORMAT = Format("wildchat", "WildChat", recognises, convert, licence="ODC-BY")
