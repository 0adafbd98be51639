"""Stop words and stemmers, by language."""

from collections.abc import Callable, Sequence

import Stemmer
import stop_words

from cbrtext.errors import SettingError, did_you_mean

__all__ = ["language_name", "stemmer_of", "stop_words_of", "with_own_capitals"]

# The lists of stop words know the codes of their own languages; the rest have only a stemmer.
_NAME_OF_CODE: dict[str, str] = stop_words.LANGUAGE_MAPPING | {
    "eo": "esperanto", "et": "estonian", "eu": "basque", "ga": "irish", "hy": "armenian", "lt": "lithuanian",
    "ne": "nepali", "no": "norwegian", "sr": "serbian", "st": "sesotho", "ta": "tamil", "yi": "yiddish",
}  # fmt: skip


def language_name(language: str) -> str:
    """Return the English name of a language that is given by that name or by its two-letter code."""
    name = _NAME_OF_CODE.get(language.lower(), language.lower())
    known = sorted({*Stemmer.algorithms(), *stop_words.AVAILABLE_LANGUAGES})
    if name not in known:
        raise SettingError(f"Unknown language {language!r}.{did_you_mean(name, known)} Known are: {', '.join(known)}.")
    return name


def stemmer_of(language: str) -> Callable[[list[str]], list[str]] | None:
    """Return Snowball's stemmer, if the language has one."""
    # No cache: each word is stemmed only once.
    return Stemmer.Stemmer(language, 0).stemWords if language in Stemmer.algorithms() else None


def stop_words_of(language: str) -> list[str]:
    """Return the language's stop words."""
    if language == "english":
        # The other package's English list has 1,300 entries, among them "computer" and "research".
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        return sorted(ENGLISH_STOP_WORDS)
    if language not in stop_words.AVAILABLE_LANGUAGES:
        raise SettingError(f"There is no list of stop words for {language}; pass a list of your own as stop_words.")
    words: list[str] = stop_words.get_stop_words(language)
    # Part of the Turkish list was once read in the wrong code page.
    return [word.translate(str.maketrans("ýþð", "ışğ")) for word in words] if language == "turkish" else list(words)


def with_own_capitals(texts: Sequence[str], language: str) -> Sequence[str]:
    """Lower the capitals that the language lowers in its own way: in Turkish, I has no dot."""
    if language != "turkish":
        return texts
    return [text.replace("I\u0307", "i").replace("I", "ı") for text in texts]  # noqa: RUF001
