"""Put like answers next to one another."""

from collections.abc import Sequence
from typing import Any

import numpy as np

_MOST_CHAINED = 500  # a chain takes quadratic time, so a larger class is halved first


def like_order(texts: Sequence[str]) -> list[int]:
    """The places of the texts, each followed by one that shares many of its rarer words.

    >>> like_order(["the sign flips", "more data", "a sign flips", "more rows of data"])
    [0, 2, 1, 3]
    """
    from sklearn.feature_extraction.text import TfidfVectorizer  # slow, and a merge needs none

    if not any(map(str.strip, texts)):
        return list(range(len(texts)))
    words = TfidfVectorizer(token_pattern=r"\w+|\S", ngram_range=(1, 2), sublinear_tf=True)
    return _ordered(words.fit_transform(texts), np.arange(len(texts)))


def _ordered(vectors: Any, places: np.ndarray) -> list[int]:
    own = vectors[places]
    if len(places) > _MOST_CHAINED:
        far = own[(own @ own[0].T).toarray().argmin()]
        other = own[(own @ far.T).toarray().argmin()]
        line = places[np.argsort((own @ (far - other).T).toarray().ravel(), kind="stable")]
        return [place for half in np.array_split(line, 2) for place in _ordered(vectors, half)]
    likeness, chain = (own @ own.T).toarray(), [0]
    while len(chain) < len(places):
        likeness[:, chain[-1]] = -1
        chain.append(int(likeness[chain[-1]].argmax()))
    return places[chain].tolist()
