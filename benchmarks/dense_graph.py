"""The top-10 graph of 50,000 x 384 vectors under the cosine, beside FAISS's flat index and scikit-learn."""

import faiss
import numpy as np
from sklearn.neighbors import NearestNeighbors
from threadpoolctl import threadpool_info

import cbrtext
from benchmarks.timing import race, show

K = 10


def clustered(n, dimensions):
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(200, dimensions))[rng.integers(200, size=n)] + 2 * rng.normal(size=(n, dimensions))
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def with_faiss(vectors):
    index = faiss.IndexFlatIP(vectors.shape[1])
    index.add(vectors)
    return index.search(vectors, K + 1)[0][:, 1:]


def run():
    vectors = clustered(50_000, 384)
    cbrtext.build_graph(vectors[:10], metric="cosine")
    contenders = {
        "cbrtext": lambda: cbrtext.build_graph(vectors, K, "cosine").similarities,
        "FAISS": lambda: with_faiss(vectors),
        # On unit vectors the Euclidean distance ranks alike, and is scikit-learn's quicker path.
        "scikit-learn": lambda: 1 - NearestNeighbors(n_neighbors=K, n_jobs=-1).fit(vectors).kneighbors()[0] ** 2 / 2,
    }
    times, answers = race(contenders, rounds=2)
    assert all(np.allclose(answer, answers["cbrtext"], atol=1e-5) for answer in answers.values())
    kernels = sorted({library.get("architecture") or "" for library in threadpool_info()} - {""})
    ratio = min(times["FAISS"], times["scikit-learn"]) / times["cbrtext"]
    show([{**times, "ratio": f"{ratio:.1f}x", "BLAS kernels": ", ".join(kernels)}])
