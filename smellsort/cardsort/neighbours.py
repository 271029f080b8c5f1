"""Cards like this one, by their words alone: it knows nothing of anybody's piles."""

from collections.abc import Sequence


class Neighbours:
    """TF-IDF over pieces of words, which needs no word list and so works on code and in any script."""

    def __init__(self, texts: Sequence[str]) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer

        vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
        self._vectors = vectorizer.fit_transform(texts) if any(text.strip() for text in texts) else None

    def like(self, index: int, *, most: int = 20, at_least: float = 0.1) -> list[tuple[int, float]]:
        """The indexes of the most similar other texts, each with its cosine similarity."""
        if self._vectors is None:
            return []
        scores = (self._vectors @ self._vectors[index].T).toarray().ravel()
        ranked = (int(other) for other in (-scores).argsort(kind="stable") if other != index)
        return [(other, float(scores[other])) for other in ranked if scores[other] >= at_least][:most]
