"""The top-10 graph of a given sparse matrix, all set-up included, beside three other libraries."""

import numpy as np
import similaripy
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors
from sparse_dot_topn import sp_matmul_topn

import cbrtext
from benchmarks.corpora import corpus
from benchmarks.plain_loops import rate
from benchmarks.timing import race, show
from cbrtext.parallel import thread_count

CORPORA = ["20newsgroups", "ohsumed", "imdb_50k", "banking77", "tweeteval_emoji_100k"]
K = 10


def contenders(vectors):
    threads = thread_count()
    return {
        "cbrtext": lambda: cbrtext.build_graph(vectors, k=K).similarities,
        "sparse_dot_topn": lambda: sp_matmul_topn(vectors, vectors.T, top_n=K + 1, n_threads=threads),
        "similaripy": lambda: similaripy.dot_product(vectors, vectors.T, k=K + 1, num_threads=threads, verbose=False),
        "scikit-learn": lambda: (
            1 - NearestNeighbors(n_neighbors=K, metric="cosine", n_jobs=threads).fit(vectors).kneighbors()[0]
        ),
    }


def best_similarities(answer):
    """Bring a peer's answer to the shape (n, K), without each case's similarity to itself."""
    if not sparse.issparse(answer):
        return answer
    edges = sparse.csr_array(answer)
    dense = np.zeros((edges.shape[0], K + 1))
    dense[np.arange(K + 1) < np.diff(edges.indptr)[:, None]] = edges.data
    return -np.sort(-dense, axis=1)[:, 1:]


def run():
    rows, per_second = [], rate(scattered=True)
    print(f"A plain loop scatters {per_second:.2g} multiply-adds a second.\n")
    for name in CORPORA:
        vectoriser = TfidfVectorizer(stop_words="english", min_df=2, sublinear_tf=True, dtype=np.float32)
        vectors = vectoriser.fit_transform(corpus(name).data)
        cbrtext.build_graph(vectors[:10])  # load the kernels, as the peers' have been
        times, answers = race(contenders(vectors), rounds=2 if vectors.nnz > 3e6 else 7)
        difference = max(np.abs(best_similarities(answer) - answers["cbrtext"]).max() for answer in answers.values())
        assert difference < 1e-5, f"{name}: the answers differ by {difference}"  # the peers use single precision
        ratio = min(time for peer, time in times.items() if peer != "cbrtext") / times["cbrtext"]
        frequencies = np.bincount(vectors.indices).astype(float)
        plain = (frequencies * (frequencies - 1) / 2).sum() / per_second
        rows.append(
            {
                "corpus": name,
                "cases": vectors.shape[0],
                **times,
                "ratio": f"{ratio:.1f}x",
                "plain loop": plain,
                "difference": difference,
            }
        )
    show(rows)
