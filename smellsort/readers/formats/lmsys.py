"""LMSYS-Chat-1M. Its rows are those of WildChat's first release, without `timestamp` and `toxic`."""

from smellsort.readers.formats import wildchat
from smellsort.readers.records import Fields, Format


def recognises(record: Fields) -> bool:
    return "conversation_id" in record and "conversation" in record and not wildchat.recognises(record)


FORMAT = Format("lmsys", "LMSYS-Chat-1M", recognises, wildchat.convert, licence="LMSYS-Chat-1M")
