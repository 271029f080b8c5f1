"""How people and models say things. Each file here is one language, with examples that match and that do not.

A cue is the union of its patterns in all languages, and is searched in lower-case prose.
"""

import re
import tomllib
from importlib.resources import files

LANGUAGES = {
    file.name.removesuffix(".toml"): tomllib.loads(file.read_text(encoding="utf-8"))
    for file in sorted(files(__name__).iterdir(), key=lambda file: file.name)
    if file.name.endswith(".toml")
}
# Unlike \b, it also holds between Chinese characters.
WORD_START = "(?<![a-zа-я](?=[a-zа-я]))"


def cue(name: str) -> re.Pattern[str]:
    patterns = (pattern for cues in LANGUAGES.values() if name in cues for pattern in cues[name]["patterns"])
    return re.compile(f"{WORD_START}(?:{'|'.join(patterns)})", re.MULTILINE)


# In a prompt.
FAILURE = cue("failure")
BARE_FAILURE = cue("bare_failure")
ERROR_OUTPUT = cue("error_output")
REQUEST = cue("request")
POINTS = cue("points")
CHANGE = cue("change")
SHOW_AGAIN = cue("show_again")
REVERT = cue("revert")
REMOVAL = cue("removal")
BAN = cue("ban")
STANDING = cue("standing")
WITHDRAWAL = cue("withdrawal")
# In a reply.
NAMES_ERROR = cue("names_error")
APOLOGY = cue("apology")
CLAIMS_FIX = cue("claims_fix")
ASKS_FOR_INPUT = cue("asks_for_input")
OFFER = cue("offer")
DESCRIBES = cue("describes")
