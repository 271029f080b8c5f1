"""Which programming language a piece of code is in, and which human language a conversation is in."""

from smellsort.languages.guess import NOT_CODE, OTHER, guess_language
from smellsort.languages.human import human_language
from smellsort.languages.programming import block_language, tag_language

__all__ = ["NOT_CODE", "OTHER", "block_language", "guess_language", "human_language", "tag_language"]
