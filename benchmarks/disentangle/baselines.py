"""What one would try first."""

import re
from collections.abc import Sequence

from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.disentangle.cases import OUTSIDE, Case
from smellsort.chat import Turn

_LANGUAGE_NAME = re.compile(
    r"\b(?:python|java|javascript|typescript|php|sql|html|css|kotlin|golang|rust|ruby|swift|matlab|bash)\b|c\+\+|c#",
    re.IGNORECASE | re.ASCII,
)


def by_keywords(turns: Sequence[Turn]) -> str:
    return ("A" if any(_LANGUAGE_NAME.search(_text(turn)) for turn in turns) else OUTSIDE) * len(turns)


def by_code_fence(turns: Sequence[Turn]) -> str:
    return ("A" if any("```" in _text(turn) for turn in turns) else OUTSIDE) * len(turns)


class ByTfidf:
    """A turn joins the session of the most similar earlier turn, if that is similar enough.

    It takes every turn for coding, so it never loses a single-session chat to the coding filter.
    """

    def __init__(self, cases: list[Case], threshold: float = 0.1) -> None:
        texts = [_text(turn) for case in cases for turn in case.turns]
        self.vectors = TfidfVectorizer(sublinear_tf=True).fit(texts)
        self.threshold = threshold

    def __call__(self, turns: Sequence[Turn]) -> str:
        rows = self.vectors.transform(map(_text, turns))
        letters = "A"
        for place, similarity in enumerate((rows @ rows.T).toarray()[1:], 1):
            nearest = similarity[:place].argmax()
            letters += letters[nearest] if similarity[nearest] >= self.threshold else chr(ord(max(letters)) + 1)
        return letters


def _text(turn: Turn) -> str:
    return f"{turn.prompt}\n{turn.reply}"
