"""A seeded corpus of WildChat's shape: about 5.7 KB a conversation, three in ten of them multi-turn."""

import random
import sysconfig
from pathlib import Path
from pydoc_data.topics import topics

import orjson

# Words that a search finds in a known share of the conversations.
PLANTED = {"zebrafinch": 1000, "quokkaword": 20}


def texts() -> tuple[str, str]:
    """Prose from Python's built-in manual, and code from the standard library."""
    prose = " ".join(" ".join(topics.values()).split())
    return prose, "".join(file.read_text("utf-8") for file in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")))


def cut(rng: random.Random, text: str, mean_length: int) -> str:
    start = rng.randrange(len(text) - 20_000)
    return text[start : start + 40 + min(19_000, int(rng.expovariate(1 / mean_length)))]


def write_corpus(path: Path, size: int) -> Path:
    rng, (prose, code) = random.Random(1), texts()
    with path.open("wb") as file:
        for number in range(size):
            messages = []
            for _ in range(rng.randint(2, 6) if rng.random() < 0.3 else 1):
                pasted = f"\n```python\n{cut(rng, code, 1000)}\n```" if rng.random() < 0.35 else ""
                reply = f"{cut(rng, prose, 500)}\n```python\n{cut(rng, code, 1000)}\n```\n{cut(rng, prose, 400)}"
                messages += [
                    {"role": "user", "content": cut(rng, prose, 220) + pasted},
                    {"role": "assistant", "content": reply},
                ]
            messages[-1]["content"] += "".join(f" {word}" for word, every in PLANTED.items() if number % every == 0)
            record = {"conversation_hash": f"{rng.getrandbits(128):032x}", "model": f"model-{number % 3}"}
            file.write(orjson.dumps(record | {"language": "English", "conversation": messages}) + b"\n")
    return path
