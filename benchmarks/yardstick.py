"""The best script that one could write without cbrtext, for the graph alone."""

import json
import lzma
import os
import sys

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sparse_dot_topn import sp_matmul_topn

if __name__ == "__main__":
    with lzma.open(sys.argv[1]) as lines:
        texts = [json.loads(line)["text"] for line in lines]
    vectors = TfidfVectorizer(stop_words="english", min_df=2, sublinear_tf=True, dtype=np.float32).fit_transform(texts)
    print(sp_matmul_topn(vectors, vectors.T, top_n=11, n_threads=os.cpu_count()).nnz)
