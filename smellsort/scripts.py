"""Ranges of characters, for use inside the brackets of a regular expression."""

# Thai, kana and Han are written without spaces between words.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
# Korean has spaces, but joins its particles to the word before them.
HANGUL = "\uac00-\ud7af"
