"""DevGPT: ChatGPT links that developers shared on GitHub and Hacker News."""

import re
from collections.abc import Iterator

from smellsort.chat import Conversation
from smellsort.readers.messages import as_text, fenced
from smellsort.readers.records import Fields, Format, objects
from smellsort.readers.turns import Message, conversation


def convert(record: Fields) -> Iterator[Conversation]:
    for source in objects(record.get("Sources")) or [record]:
        for share in objects(source.get("ChatgptSharing")):
            # A link that no longer opened when the data set was made has no chat to lose.
            if turns := objects(share.get("Conversations")):
                messages = [message for turn in turns for message in _messages(turn)]
                # Sources link to one chat with and without an anchor such as `#L1`.
                url = as_text(share.get("URL")).partition("#")[0]
                yield conversation(url, messages, model=share.get("Model"))


def _messages(turn: Fields) -> list[Message]:
    answer = as_text(turn.get("Answer"))
    blocks = {as_text(block.get("ReplaceString")): block for block in objects(turn.get("ListOfCode"))}
    codes = {marker: as_text(block.get("Content")) for marker, block in blocks.items()}
    markers = sorted((marker for marker in blocks if marker and marker in answer), key=len, reverse=True)
    lost = [marker for marker in blocks if marker not in markers and codes[marker].strip() not in answer]

    def restored(found: re.Match[str]) -> str:
        before = "" if found.string[: found.start()][-1:] in ("", "\n") else "\n"
        after = "" if found.string[found.end() :][:1] in ("", "\n") else "\n"
        return before + fenced(codes[found[0]], blocks[found[0]].get("Type")) + after

    if markers:  # In one pass, since code may itself hold something like a marker.
        answer = re.sub("|".join(map(re.escape, markers)), restored, answer)
    tail = [("assistant", fenced(codes[marker], blocks[marker].get("Type")), "") for marker in lost]
    return [("user", as_text(turn.get("Prompt")), ""), ("assistant", answer, ""), *tail]


def recognises(record: Fields) -> bool:
    return "ChatgptSharing" in record or "Sources" in record


FORMAT = Format("devgpt", "DevGPT", recognises, convert, envelope="Sources")
