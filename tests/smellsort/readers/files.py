import io
import json
import zipfile

from smellsort.readers import ChatReader, Skip


def read(content, name="chats.json", **options):
    """The conversations and the skips of a file, given as bytes or as a value to save as JSON."""
    saved = content if isinstance(content, bytes) else json.dumps(content).encode()
    found = list(ChatReader(**options).read(io.BytesIO(saved), name))
    return [item for item in found if not isinstance(item, Skip)], [item for item in found if isinstance(item, Skip)]


def only(content, **options):
    (chat,), skips = read(content, **options)
    assert skips == []
    return chat


def texts(chat):
    return [(turn.prompt, turn.reply) for turn in chat.turns]


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def said(*contents):
    return [{"role": ("user", "assistant")[i % 2], "content": content} for i, content in enumerate(contents)]


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
