"""The human language of a conversation, named in English as WildChat and LMSYS name it."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

from smellsort.chat import Turn
from smellsort.code_blocks import prose
from smellsort.unfenced import code_lines

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

# Dialects and the rarest languages are left out: on a short text they take votes from their large neighbours.
_NAMES = {
    "am": "Amharic", "ar": "Arabic", "az": "Azerbaijani", "be": "Belarusian", "bg": "Bulgarian", "bn": "Bengali",
    "ca": "Catalan", "cs": "Czech", "da": "Danish", "de": "German", "el": "Greek", "en": "English", "es": "Spanish",
    "et": "Estonian", "fa": "Persian", "fi": "Finnish", "fr": "French", "gu": "Gujarati", "he": "Hebrew",
    "hi": "Hindi", "hr": "Croatian", "hu": "Hungarian", "hy": "Armenian", "id": "Indonesian", "is": "Icelandic",
    "it": "Italian", "ja": "Japanese", "ka": "Georgian", "kk": "Kazakh", "km": "Khmer", "kn": "Kannada",
    "ko": "Korean", "lt": "Lithuanian", "lv": "Latvian", "mk": "Macedonian", "ml": "Malayalam", "mn": "Mongolian",
    "mr": "Marathi", "my": "Burmese", "ne": "Nepali", "nl": "Dutch", "no": "Norwegian", "pa": "Punjabi",
    "pl": "Polish", "pt": "Portuguese", "ro": "Romanian", "ru": "Russian", "si": "Sinhala", "sk": "Slovak",
    "sl": "Slovene", "sq": "Albanian", "sr": "Serbian", "sv": "Swedish", "sw": "Swahili", "ta": "Tamil",
    "te": "Telugu", "th": "Thai", "tl": "Tagalog", "tr": "Turkish", "uk": "Ukrainian", "ur": "Urdu", "uz": "Uzbek",
    "vi": "Vietnamese", "zh": "Chinese",
}  # fmt: skip
_TURNS_READ = 3
_CHARACTERS_READ = 300
_TOO_SHORT = 40  # Bytes, so that a few Chinese characters count for more than a few Latin letters.
_NOT_WORDS = re.compile(r"`[^`\n]*`|[!-~]*(?:[_/\\=(){}<>\d]|\w\.\w)[!-~]*", re.ASCII)
_OTHER_SCRIPT = re.compile(r"[\u0370-\u1dff\u3040-\ud7ff]+")


def human_language(turns: Iterable[Turn]) -> str:
    """The language of the first prompts, or of the replies where those say too little; empty if there are no words."""
    first = list(islice(turns, _TURNS_READ))
    text = " ".join(_words(turn.prompt) for turn in first)
    if len(text.encode(errors="ignore")) < _TOO_SHORT:
        text = " ".join([text, *(_words(turn.reply) for turn in first)])
    # Whoever writes in another script still pastes errors and names libraries in English.
    other_script = " ".join(_OTHER_SCRIPT.findall(text))
    if len(other_script.encode()) * 5 > len(text):
        text = other_script
    if not any(map(str.isalpha, text)):
        return ""
    return _NAMES[_identifier().classify(text[:_CHARACTERS_READ].encode(errors="ignore"))[0]]


def _words(message: str) -> str:
    lines = prose(message).splitlines()
    # A request stands before or after what was pasted.
    ends = lines if len(lines) <= 8 else lines[:4] + lines[-4:]
    said = " ".join(line for line in (end[:_CHARACTERS_READ].strip() for end in ends) if not code_lines(line))
    return " ".join(_NOT_WORDS.sub(" ", said[:_CHARACTERS_READ]).split())


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages(list(_NAMES))
    return identifier
