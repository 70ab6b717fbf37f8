"""A guess at the language of training texts: just enough to pick a tokenizer and an encoder."""

import re
from collections.abc import Iterable

from spacy.lang.en.stop_words import STOP_WORDS

# spaCy's code for any language that puts spaces between words.
OTHER = "xx"
_HAN_OR_KANA = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
_SAMPLE_CHARACTERS = 200_000


def guess_language(texts: Iterable[str]) -> str:
    """Gives "zh" for text that is read character by character, or else "en" or OTHER."""
    listed = list(texts)
    sample = " ".join(text[: max(_SAMPLE_CHARACTERS // len(listed), 200)] for text in listed)
    letters = "".join(filter(str.isalpha, sample))
    if len(_HAN_OR_KANA.findall(letters)) > 0.2 * len(letters):
        return "zh"
    words = re.findall(r"\w+", sample.lower())
    common = sum(word in STOP_WORDS and len(word) > 1 for word in words) / max(len(words), 1)
    has_accents = sum(not letter.isascii() for letter in letters) > 0.01 * len(letters)
    # Short typed sentences, such as "Ada joined Acme", have none of the common words either.
    is_prose = len(words) > 10 * len(listed) and len(words) > 300
    return OTHER if (has_accents and common < 0.2) or (is_prose and common < 0.1) else "en"
