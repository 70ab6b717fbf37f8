"""CasRel's format (WebNLG, NYT): a text, and triples of three strings."""

from ..annotation.records import Record
from ..errors import Report


def is_casrel(item: Record) -> bool:
    """Whether a JSON object is one of CasRel's sentences."""
    return "triple_list" in item


def casrel_to_record(item: Record, report: Report) -> Record:
    """Our record for one sentence."""
    return {"triples" if key == "triple_list" else key: value for key, value in item.items()}
