"""What two spellings of one name have in common."""

import re
import unicodedata
from functools import lru_cache

from .entity_types import synonyms
from .schema import UNTYPED

PERSON = "PERSON"
_PRONOUNS = frozenset((
    "i", "me", "my", "myself", "we", "us", "our", "ourselves", "you", "your", "yourself", "he",
    "him", "his", "himself", "she", "her", "herself", "it", "its", "itself", "they", "them",
    "their", "themselves", "this", "that", "these", "those", "who", "whom", "whose", "which",
    "what", "there", "我", "我们", "你", "你们", "他", "他们", "她", "她们", "它", "它们", "其",
))  # fmt: skip
# Not the "Co" of "O'Neil & Co", which is all that tells the firm from its founder.
_LEGAL_FORM = re.compile(
    r"(?:(?<!&) (?:inc|incorporated|corp|corporation|co|ltd|limited|llc|llp|plc|gmbh|ag|sa|nv))+$"
    r"|(?<=.{2})(?<!股份)(?:股份)?有限(?:责任)?公司$"
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_POSSESSIVE = re.compile(r" ?'s?$")
_MARKS = re.compile(r"(?!^)(?:(?<!\d)[.,]|[.,](?!\d))|['\"`“”]")
_BREAKS = re.compile(r"(?<=\w) ?[-–] ?(?=\w)")
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f\ufffe\uffff]+")


def tidy(text: str) -> str:
    """On one line, and with no character that XML forbids."""
    return _UNPRINTABLE.sub(" ", text).strip()


def is_pronoun(text: str) -> bool:
    """In capitals, "US" and "WHO" are names."""
    return text.lower() in _PRONOUNS and not (text.isupper() and len(text) > 1)


@lru_cache(maxsize=256)
def type_key(label: str) -> str:
    """One label for the synonyms of common schemes; empty for an unknown type."""
    own, *others = synonyms(label)
    return "" if own == UNTYPED else (*others, own)[0]


@lru_cache(maxsize=1 << 18)
def name_key(text: str, type_: str = "") -> str:
    """Without case, accents, punctuation, a leading "the", a possessive or a firm's legal form."""
    if not any(map(str.isalpha, text)):
        return text.strip()
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold().replace("’", "'")
    words = _BREAKS.sub(" ", _MARKS.sub("", _POSSESSIVE.sub("", plain.strip()))).split()
    key = " ".join("&" if word == "and" else word for word in words)
    # The Who are not the WHO.
    key = key if is_pronoun(text.partition(" ")[2]) else key.removeprefix("the ")
    return (_LEGAL_FORM.sub("", key) if type_ in ("ORG", "") else key) or plain
