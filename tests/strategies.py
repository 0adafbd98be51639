"""Small random case bases, full of ties, duplicates and empty documents."""

import numpy as np
from hypothesis import strategies as st


@st.composite
def counts(draw, least=2, most=30, signed=False):
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    n, terms = draw(st.integers(least, most)), draw(st.integers(1, 40))
    # Falling densities give both common and rare terms.
    matrix = rng.integers(1, draw(st.integers(2, 4)), (n, terms)) * (
        rng.random((n, terms)) < 0.7 / np.arange(1, terms + 1) ** 0.6
    )
    matrix[rng.random(n) < 0.1] = 0
    copies = rng.random(n) < 0.2
    matrix[copies] = matrix[rng.integers(0, n, copies.sum())]
    return matrix * (rng.choice([-1.0, 1.0, 1.0], matrix.shape) if signed else 1.0)


@st.composite
def labelled_counts(draw, least=3, most=30, signed=False):
    matrix = draw(counts(least, most, signed))
    rest = draw(st.lists(st.sampled_from("abc"), min_size=len(matrix) - 2, max_size=len(matrix) - 2))
    return matrix, np.array(["a", "b", *rest])


def topic_texts(n, seed=0, classes=3, words=12, noise=0.7):
    """Texts whose classes favour different words."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(0, classes, n)
    shared = rng.zipf(1.5, (n, words)) % 400
    own = 400 + 40 * labels[:, None] + rng.integers(0, 40, (n, words))
    chosen = np.where(rng.random((n, words)) < noise, shared, own)
    return [" ".join(f"w{word}" for word in row) for row in chosen], [f"c{label}" for label in labels]


@st.composite
def labelled_rows(draw, least=3, most=30):
    """Rows of a table: tenths, letters and None."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    n, gaps = draw(st.integers(least, most)), draw(st.sampled_from([0, 0, 0.3]))
    kinds = draw(
        st.lists(st.sampled_from([[5.1, 5.2, 5.3, 5.7], list("xyz"), list(range(20)), [1]]), min_size=1, max_size=5)
    )
    rows = [[None if rng.random() < gaps else kind[rng.integers(len(kind))] for kind in kinds] for _ in range(n)]
    return rows, np.array(["a", "b", *rng.choice(list("abc"), n - 2)])
