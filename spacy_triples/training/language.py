"""Which language training texts are in, and which tokenizer that language gets."""

import re
from collections.abc import Iterable
from typing import Any

from spacy.lang.en.stop_words import STOP_WORDS

from ..chinese import CHINESE_TOKENIZER

# spaCy's code for any language that puts spaces between words.
OTHER = "xx"
_HAN_OR_KANA = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
_HANGUL = re.compile("[\uac00-\ud7a3]")
_SAMPLE_CHARACTERS = 200_000
# spaCy's own for Korean needs a system package.
_TOKENIZERS = {"zh": CHINESE_TOKENIZER, "ko": "spacy.Tokenizer.v1"}


def language_settings(lang: str) -> dict[str, Any]:
    """Overrides that make a config read that language."""
    own = {"nlp.tokenizer": {"@tokenizers": _TOKENIZERS[lang]}} if lang in _TOKENIZERS else {}
    return {"nlp.lang": lang, **own}


def guess_language(texts: Iterable[str]) -> str:
    """Gives "zh" for text that is read character by character, or else "ko", "en" or OTHER."""
    listed = list(texts)
    sample = " ".join(text[: max(_SAMPLE_CHARACTERS // len(listed), 200)] for text in listed)
    letters = "".join(filter(str.isalpha, sample))
    if len(_HANGUL.findall(letters)) > 0.2 * len(letters):
        return "ko"
    if len(_HAN_OR_KANA.findall(letters)) > 0.2 * len(letters):
        return "zh"
    words = re.findall(r"\w+", sample.lower())
    common = sum(word in STOP_WORDS and len(word) > 1 for word in words) / max(len(words), 1)
    has_accents = sum(not letter.isascii() for letter in letters) > 0.01 * len(letters)
    # Short typed sentences, such as "Ada joined Acme", have none of the common words either.
    is_prose = len(words) > 10 * len(listed) and len(words) > 300
    return OTHER if (has_accents and common < 0.2) or (is_prose and common < 0.1) else "en"
