"""Default alignment on German and Chinese texts, beside every combination of the language and token options."""

from itertools import product

import cbrtext
from benchmarks.corpora import corpus
from benchmarks.timing import show

LANGUAGES = {"de_10kgnad_test": "german", "zh_online_shopping": "chinese"}
MOST_TEXTS = 10_000
WORDS = [{}, {"pairs": True}, {"ngrams": 2}]
CHARACTERS = [{"characters": [1, 2]}, {"characters": [3, 5]}]


def settings(language):
    """Yield the default first. Without stems or stop words the language plays no part."""
    for tokens in WORDS + CHARACTERS:
        stems = [{}, {"stem": False}] if tokens in WORDS else [{}]
        for named, stem, stop in product([{}, {"language": language}], stems, [{}, {"stop_words": True}]):
            if not named or stop or (tokens in WORDS and not stem):
                yield named | stem | stop | tokens


def run():
    for name, language in LANGUAGES.items():
        cases, rows = corpus(name, MOST_TEXTS), []
        for options in settings(language):
            call = f"tfidf({', '.join(f'{key}={value}' for key, value in options.items())})"
            value = cbrtext.profile(cases, measures=["alignment.prop"], representation=call)["alignment.prop"]
            rows.append({name: call, "alignment.prop": value})
        show(rows)
        values = [row["alignment.prop"] for row in rows]
        print(f"The default is {max(values) - values[0]:.3f} behind the best.\n", flush=True)
